#include "opcts/runner/execution/case_queue.hpp"

#include "support/checks.hpp"

namespace opcts::testing {

TEST_CASE("each program goes to one worker, and only a long last one is shared") {
  runner::CaseQueue queue;
  for (const char* name : {"a1", "b1", "a2", "b2", "b3", "b4", "b5"})
    queue.add(std::string(1, name[0]), name);
  CHECK(queue.take(0, 9) == "a1");
  CHECK(queue.take(1, 9) == "b1");
  CHECK(queue.take(0, 9) == "a2");
  CHECK_FALSE(queue.take(0, 4).has_value());
  CHECK(queue.take(0, 3) == "b2");
  CHECK(queue.size() == 3);
}

TEST_CASE("the cases of a worker that died go last, and none is lost") {
  runner::CaseQueue queue;
  const std::string long_name(5000, 'a');
  for (const std::string& name : std::vector<std::string>{"a1", "a2", long_name, "a4", "b1", "b2"})
    queue.add(name.substr(0, 1), name);
  queue.remove_if([](std::string_view name) { return name == "b1"; });
  queue.take(0, 0);
  queue.give_back(0, {queue.take(0, 0).value_or("")});
  for (const std::string& name : std::vector<std::string>{"b2", long_name, "a4", "a2"})
    CHECK(queue.take(0, 0) == name);
  CHECK(queue.empty());
}

TEST_CASE("a spool gives back what went to memory and what went to its file") {
  runner::Spool spool(5);
  const std::vector<std::string> texts{"abc", "", "defg", "h", std::string(9000, 'i')};
  std::vector<runner::Spool::Piece> pieces(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) pieces[i] = spool.add(texts[i]);
  for (std::size_t i = texts.size(); i-- > 0;) CHECK(spool.read(pieces[i]) == texts[i]);
}

}  // namespace opcts::testing
