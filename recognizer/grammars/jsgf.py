"""JSGF grammars, as sign graphs. Tags are ignored, imports are refused, and recursion must be at a rule's end."""

import heapq
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from math import isfinite, log

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from device.data.errors import HandsayError
from device.data.takes import glosses
from recognizer.grammars.graph import BEGINNING, SignGraph

MAX_DEPTH = 100
MAX_LINKS = 300_000

SYNTAX = r"""
start: HEADER? ("grammar"i WORD ";")? (rule | imported)*
imported: "import"i RULE ";"
rule: [PUBLIC] RULE "=" alternatives ";"
alternatives: alternative ("|" alternative)*
alternative: [WEIGHT] item+
?item: WORD -> signs | QUOTED -> signs | RULE -> reference
     | "(" alternatives ")" | "[" alternatives "]" -> optional | item "*" -> any_number | item "+" -> repeated
PUBLIC: "public"i
HEADER.2: /#JSGF[^;\n]*;?/i
RULE: /<[^<>\s]{1,1000}>/
WORD: /[^\s;=|*+<>()\[\]{}\/"]+/
QUOTED: /"[^"\n]{0,1000}"/
WEIGHT: /\/\s{0,99}(\d{1,400}(\.\d{0,400})?|\.\d{1,400})(e[-+]?\d{1,9})?f?\s{0,99}\//i
%ignore /\s+/ | /\/\/[^\n]*/ | /\/\*[\s\S]*?\*\// | /\{(\\.|[^\\}])*\}/
"""

Node = Tree[Token]


def parse_jsgf(text: str, known_signs: Collection[str] | None = None) -> SignGraph:
    """The sentences of all public rules. A sign outside `known_signs`, if given, is an error."""
    try:
        tree = _parsed("\n".join(text.splitlines()))
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise HandsayError(f"line {error.line}: syntax error: a ';' or a bracket is missing") from None
        found = text.splitlines()[error.line - 1][error.column - 1 :].split()[0][:30]
        raise HandsayError(f"line {error.line}, column {error.column}: syntax error at {found!r}") from None
    return _Compiler(known_signs).compile(tree)


def _parsed(text: str) -> Node:
    """It stops at the first bracket that is nested too deep."""
    parser, depth, token = _parser().parse_interactive(text), 0, None
    for token in parser.iter_parse():
        depth += (token in ("(", "[")) - (token in (")", "]"))
        _check_depth(depth)
    return parser.feed_eof(token)  # type: ignore[no-untyped-call]


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise HandsayError(f"rules and brackets are nested more than {MAX_DEPTH} deep")


def _check_links(count: int) -> None:
    if count > MAX_LINKS:
        raise HandsayError(f"the grammar is too large: it expands to over {MAX_LINKS:,} links")


@cache
def _parser() -> Lark:
    return Lark(SYNTAX, parser="lalr")


class _Compiler:
    """Lays each expression between two junctions, with empty links where no sign is made, then folds those away."""

    def __init__(self, known_signs: Collection[str] | None) -> None:
        self._known_signs = known_signs
        self._graph = SignGraph()
        self._own_names: tuple[str, ...] = ()  # by which a reference may be qualified
        self._rules: dict[str, Node] = {}
        self._open_rules: dict[str, tuple[int, int]] = {}
        self._nodes_from: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
        self._empty_from: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
        self._links = 0

    def compile(self, tree: Node) -> SignGraph:
        public = []
        for name in (child.lower() for child in tree.children if isinstance(child, Token) and child.type == "WORD"):
            self._own_names = name, name.rpartition(".")[2]
        for statement in (child for child in tree.children if isinstance(child, Tree)):
            match statement.children:
                case [Token() as name]:
                    raise HandsayError(f"line {name.line}: cannot import {name}; put its rules in this file")
                case [visibility, Token() as name, Tree() as expression]:
                    if name.lower() in self._rules:
                        raise HandsayError(f"line {name.line}: the rule {name} is defined twice")
                    self._rules[name.lower()] = expression
                    public += [name] if visibility else []
        if not public:
            raise HandsayError("there is no public rule, such as: public <phrase> = RENT HOW MUCH;")
        sizes: dict[str, int] = {}
        _check_links(sum(self._least_links(self._rules[name.lower()], sizes, depth=0) for name in public))
        end = self._graph.add_junction()
        for name in public:
            self._lay_rule(name, BEGINNING, end, 0.0, depth=0)
        self._fold_empty_links(end)
        if not self._graph.endings.keys() & {junction for _, junction, _ in self._graph.exits}:
            raise HandsayError("the public rules allow no sentence")
        return self._graph

    def _least_links(self, expression: Node, sizes: dict[str, int], depth: int) -> int:
        """Counted without laying them, so that a huge grammar is refused at once. `sizes` remembers each rule's."""
        match expression.data, expression.children:
            case "reference", [Token() as name] if (key := name.lower()) in self._rules and depth <= MAX_DEPTH:
                if key not in sizes:
                    sizes[key] = 0  # while it is counted, in case it refers to itself
                    sizes[key] = self._least_links(self._rules[key], sizes, depth + 1)
                return 1 + sizes[key]
            case "alternative", [Token(), *_]:  # its weight may be zero
                return 0
        inner = [child for child in expression.children if isinstance(child, Tree) and depth <= MAX_DEPTH]
        return sum(self._least_links(child, sizes, depth + 1) for child in inner) or 1

    def _lay(self, expression: Node, start: int, end: int, weight: float, depth: int) -> None:
        self._count_link()
        _check_depth(depth)
        match expression.data, expression.children:
            case "signs", [Token() as word]:
                self._lay_signs(word, start, end, weight)
            case "reference", [Token() as name]:
                self._lay_rule(name, start, end, weight, depth)
            case "optional", [Tree() as inner]:
                self._empty_from[start].append((end, weight))
                self._lay(inner, start, end, weight, depth + 1)
            case "repeated" | "any_number", [Tree() as inner]:
                first, last = self._graph.add_junction(), self._graph.add_junction()
                self._empty_from[start].append((first, weight))
                self._empty_from[last].append((first, 0.0))
                self._empty_from[last if expression.data == "repeated" else first].append((end, 0.0))
                self._lay(inner, first, last, 0.0, depth + 1)
            case _:
                self._lay_alternatives(expression, start, end, weight, depth)

    def _lay_alternatives(self, expression: Node, start: int, end: int, weight: float, depth: int) -> None:
        alternatives = [child.children for child in expression.children if isinstance(child, Tree)]
        shares = [float(str(given).strip("/").strip().rstrip("fF")) if given else 1.0 for given, *_ in alternatives]
        total = sum(shares)
        if not isfinite(total):
            raise HandsayError("a weight is too large")
        for share, alternative in zip(shares, alternatives, strict=True):
            items = [item for item in alternative if isinstance(item, Tree)]
            if share:
                for item, span in zip(items, self._spans(len(items), start, end), strict=True):
                    self._lay(item, *span, weight + log(share) - log(total) if item is items[0] else 0.0, depth + 1)
            else:
                self._count_link(len(items))

    def _lay_signs(self, word: Token, start: int, end: int, weight: float) -> None:
        signs = glosses(word.strip('"'))
        if not signs:
            raise HandsayError(f"line {word.line}: there is no sign between the quotes")
        self._count_link(len(signs) - 1)
        for sign, (before, after) in zip(signs, self._spans(len(signs), start, end), strict=True):
            if self._known_signs is not None and sign not in self._known_signs:
                raise HandsayError(f"line {word.line}: unknown sign {sign}: it has not been taught")
            self._nodes_from[before].append((self._graph.add_node(sign, leads_to=after), weight))
            weight = 0.0

    def _lay_rule(self, name: Token, start: int, end: int, weight: float, depth: int) -> None:
        key = name.lower()
        grammar, _, rule = key[1:].rpartition(".")
        if grammar and key not in self._rules:
            if grammar not in self._own_names:
                raise HandsayError(f"line {name.line}: {name} is in another grammar; put its rules in this file")
            key = f"<{rule}"
        if key == "<null>":
            self._empty_from[start].append((end, weight))
        elif key in self._open_rules:
            entrance, rule_end = self._open_rules[key]
            if end != rule_end:
                raise HandsayError(f"line {name.line}: {name} may refer to itself only as its last item")
            self._empty_from[start].append((entrance, weight))
        elif key in self._rules:
            entrance = self._graph.add_junction()
            self._empty_from[start].append((entrance, weight))
            self._open_rules[key] = entrance, end
            self._lay(self._rules[key], entrance, end, 0.0, depth + 1)
            del self._open_rules[key]
        elif key != "<void>":
            raise HandsayError(f"line {name.line}: the rule {name} is not defined")

    def _spans(self, count: int, start: int, end: int) -> list[tuple[int, int]]:
        between = [self._graph.add_junction() for _ in range(count - 1)]
        return list(zip([start, *between], [*between, end], strict=True))

    def _fold_empty_links(self, end: int) -> None:
        for junction in sorted({BEGINNING, *(target for _, target, _ in self._graph.exits)}):
            reached: set[int] = set()
            frontier = [(0.0, junction)]
            while frontier:
                cost, here = heapq.heappop(frontier)
                if here in reached:
                    continue
                reached.add(here)
                self._count_link(len(self._empty_from[here]) + len(self._nodes_from[here]))
                self._graph.entries += [(junction, node, weight - cost) for node, weight in self._nodes_from[here]]
                if here == end:
                    self._graph.endings[junction] = -cost
                for target, weight in self._empty_from[here]:
                    heapq.heappush(frontier, (cost - weight, target))

    def _count_link(self, count: int = 1) -> None:
        self._links += count
        _check_links(self._links)
