#pragma once

namespace opcts::runner {

/// A closed pipe or a file at its size limit then gives an error, where it would end the program. Children
/// can be waited for, whatever the caller had set.
void survive_write_errors();

/// From here on, Ctrl-C, SIGTERM and SIGHUP ask the run to stop, and leave it time to write its files.
void catch_stop_requests();

/// Throws RunStopped if one has come.
void throw_if_asked_to_stop();

bool is_stop_signal(int signal);

}  // namespace opcts::runner
