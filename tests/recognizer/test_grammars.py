from contextlib import suppress
from math import exp

import pytest
from hypothesis import given, strategies as st

from device.data.errors import HandsayError
from phrasebook.grammar_file import read_jsgf
from recognizer.grammars.jsgf import parse_jsgf
from recognizer.grammars.ngram import bigram
from tests.support.data import shared
from tests.support.grammars import sentences_of


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("public <s> = a [b] c;", "A C, A B C"),
        ("public <s> = <n> <v>; <n> = I | you; <v> = PAY;", "I PAY, YOU PAY"),
        ("public <s> = <example.n> <org.Example.s> | C; <n> = A;", "C, A C, A A C"),
        ("public <s> = A+;", "A, A A, A A A"),
        ("public <s> = A* B;", "B, A B, A A B"),
        ("public <s> = A | B <s>;", "A, B A, B B A"),
        ("public <s> = <r> C; <r> = A [<r>];", "A C, A A C"),
        ("public <s> = A <NULL> | B <VOID> | /0/ C;", "A"),
        ('public <s> = "THANK-YOU A" {tag} /* B */; // C', "THANK-YOU A"),
        ("public <s> = A; public <t> = B; <u> = C;", "A, B"),
        ("public <s> = ([A]*)* PUBLIC;", "PUBLIC, A PUBLIC, A A PUBLIC"),
    ],
)
def test_jsgf_sentences(rules, expected):
    graph = parse_jsgf(f"#JSGF V1.0 UTF-8 en;\ngrammar org.example;\n{rules}")
    assert {" ".join(signs) for signs in sentences_of(graph, 3)} == set(expected.split(", "))


def test_jsgf_weights_are_shares():
    weights = sentences_of(parse_jsgf("public <s> = /3/ A | /1.0/ B;"), 1)
    assert exp(weights["A",]) == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("public <s> = A\n| Z;", "line 2: unknown sign Z"),
        ("\npublic <s> = (A | B;", "line 2, column 20: syntax error at ';'"),
        ("public <s> = A", "';' or a bracket is missing"),
        ("public <s> = <t>;", "<t> is not defined"),
        ("public <s> = <s> A;", "only as its last item"),
        ("public <s> = A <s>;", "allow no sentence"),
        ("public <s> = A; <s> = B;", "defined twice"),
        ("<s> = A;", "no public rule"),
        ("grammar my.own; public <s> = <own.n> <my.own.n> <other.n>; <n> = A;", "<other.n> is in another grammar"),
        ("import <other.*>; public <s> = A;", "cannot import"),
        ("public <s> = " + "(" * 5000 + "A" + ")" * 5000 + ";", "nested more than"),
        (
            "public <r0> = <r1>;" + "".join(f"<r{n}> = <r{n + 1}> <r{n + 1}>;" for n in range(1, 40)) + "<r40> = A;",
            "too large",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_grammar_names_its_fault(text, message):
    with pytest.raises(HandsayError, match=message):
        parse_jsgf(text, {"A", "B"})


@given(st.lists(st.sampled_from([*'AB|()[]*+;="/{}\n', "<s>", "<t>", "public", "/2/", " "])))
def test_any_text_is_a_usable_grammar_or_a_clear_error(tokens):
    with suppress(HandsayError):
        assert set(parse_jsgf(f"public <s> = {' '.join(tokens)};").signs)


def test_the_copycat_grammar():
    assert len(sentences_of(read_jsgf(shared("corpora/copycat.jsgf")), 4)) == 4 * 3 * 6 * (1 + 5 + 5)


def test_the_bigram_prefers_what_it_saw_and_allows_the_rest():
    weights = sentences_of(bigram({"A B": 5, "NOT-SIGNING": 3}, {"A", "B"}), 7)
    assert max(weights, key=weights.get) == ("A", "B")
    assert ("B", "B", "A") in weights
    assert 0.9 < sum(map(exp, weights.values())) <= 1
