"""Makes every small change that the rules below allow to a kernel file, one change to a mutant."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

# Binary operators stand between spaces, which tells them from pointers and signs.
OPERATORS = {
    "+": "-", "-": "+", "*": "+", "/": "%", "%": "/", "+=": "=", "-=": "+=", "/=": "%=",
    "<<": ">>", ">>": "<<", "&": "|", "|": "&", "^": "|", "&&": "||", "||": "&&",
    "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==",
}  # fmt: skip
PAIRS = ("h w", "y x", "ky kx", "top left", "down across", "height width", "min max", "begin end", "src dst")
PARTNERS = {a: b for pair in PAIRS for a, b in (pair.split(), pair.split()[::-1])}
TYPE = r"(?:u?(?:index_t|int|char|short|long)\d*|float\d*|half\d*|bool|void|element|[A-Z][a-z]\w*|\w+_t)"
NOT_AN_ACTION = re.compile(rf"(?:const|typedef|return|struct|union|precision|layout|__\w+|{TYPE})\b|[}}#]")

Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Mutant:
    file: str
    # From 0.
    row: int
    # The line before and after, with no comment and with single spaces. These identify a mutant.
    line: str
    becomes: str
    edit: Edit

    def apply(self, text: str) -> str:
        lines = text.split("\n")
        lines[self.row] = edited(lines[self.row], self.edit)
        return "\n".join(lines)

    def is_drawn(self, seed: int, share: float) -> bool:
        """Depends on no other line, so a sample stays the same when other code changes."""
        digest = hashlib.sha256(f"{seed} {self.file} {self.line} {self.becomes}".encode()).digest()
        return int.from_bytes(digest[:4]) < share * 2**32


def edited(line: str, edit: Edit) -> str:
    begin, end, text = edit
    return line[:begin] + text + line[end:]


def code_of(line: str) -> str:
    return line.split("//")[0].rstrip().removesuffix("\\").rstrip()


def operator_edits(code: str) -> Iterator[Edit]:
    for found in re.finditer(r"(?<= )[-+*/%<>&|^=!]+(?= |$)", code):
        if found[0] in OPERATORS:
            yield *found.span(), OPERATORS[found[0]]
    for found in re.finditer(r"(?<=[ (])[!~-](?=[A-Za-z_(])", code):
        yield *found.span(), ""


def constant_edits(code: str) -> Iterator[Edit]:
    for found in re.finditer(r"(?<![\w.])(0x[\da-f]+|\d+\.\d+|\d+)(?=[uf]?(?![\w.]))", code):
        text, before, after = found[0], code[: found.start()], code[found.end() :]
        if before.endswith("[") and after.startswith("]"):
            # An axis becomes its neighbour. The size of an array stays.
            if not re.search(rf"\b{TYPE} \w+\[$", before):
                yield *found.span(), str(int(text) ^ 1)
        elif text.startswith("0x"):
            yield *found.span(), hex(int(text, 16) >> 1)
        elif "." in text:
            yield *found.span(), str(float(text) + 1)
        else:
            yield *found.span(), "0" if text == "1" else str(int(text) + 1)


def name_edits(code: str, names: set[str]) -> Iterator[Edit]:
    for found in re.finditer(r"\b[a-z_]+\b", code):
        before, after = code[: found.start()], code[found.end() :]
        is_further_name = re.match(rf"\s*(const )?{TYPE} .*, $", before) and after.startswith(" = ")
        # A declaration under another name would not compile.
        if is_further_name or re.search(rf"\b{TYPE}\*? (restrict )?$", before):
            continue
        words = found[0].split("_")
        for place, word in enumerate(words):
            swapped = "_".join([*words[:place], PARTNERS.get(word, word), *words[place + 1 :]])
            # Two tensors differ in type as often as not, so only their shapes and strides change places.
            is_tensor = word in ("src", "dst") and words[-1] not in ("shape", "stride", "n", "c", "y", "x")
            if swapped != found[0] and not is_tensor and (swapped in names or swapped in ("min", "max")):
                yield *found.span(), swapped


def statement_edits(code: str, previous: str) -> Iterator[Edit]:
    statement = code.strip()
    is_whole = (
        statement.endswith(";") and previous[-1:] in (";", "{", "}") and code.count("(") == code.count(")")
    )
    if is_whole and not NOT_AN_ACTION.match(statement):
        yield code.index(statement), len(code), ";"


def mutants_of(file: str, text: str) -> list[Mutant]:
    codes = [code_of(line) for line in text.split("\n")]
    names = set(re.findall(r"\w+", " ".join(codes)))
    mutants = []
    previous = ";"
    for row, code in enumerate(codes):
        is_directive = code.lstrip().startswith("#")
        if not code or (is_directive and not code.lstrip().startswith("#define")):
            continue
        head = re.match(r"\s*#define \w+(\([^)]*\))?", code)
        edits = [*operator_edits(code), *constant_edits(code), *name_edits(code, names)]
        for edit in sorted([*edits, *statement_edits(code, previous)]):
            if edit[0] >= (head.end() if head else 0):
                before, after = (" ".join(line.split()) for line in (code, edited(code, edit)))
                mutants.append(Mutant(file, row, before, after, edit))
        previous = ";" if is_directive else code
    return mutants
