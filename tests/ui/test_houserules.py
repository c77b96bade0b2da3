from dataclasses import fields

from battleship.rules.ruleset import CLASSIC, PRESETS, First, Rules
from battleship.ui.houserules import HOUSE_RULES, parse_offer
from battleship.ui.words import explain_rules

EVERY_RULE = "--size 12 --ships 4,3 --no-touching --turns salvo --first guest --timer 9 --hints"
EVERY_RULE += " --name-hits"


def parse_changes(text):
    return parse_offer(text).changes


def test_every_rule_has_an_option_a_row_a_phrase_and_a_sentence():
    changes = parse_changes(EVERY_RULE)
    assert changes.keys() == {field.name for field in fields(Rules)} <= HOUSE_RULES.keys()
    for name in changes.keys() - {"first"}:
        changed = Rules(**{name: changes[name]})
        assert str(changed) != str(CLASSIC)
        assert explain_rules(changed) != explain_rules(CLASSIC)


def test_options_adjust_a_preset_wherever_they_stand_and_it_leaves_who_starts_alone():
    assert Rules(**parse_changes("--size 8 --rules quick")) == Rules(8, (4, 3, 2))
    assert Rules(**parse_changes("Russian"), first=First.COIN) == PRESETS["russian"]
    assert parse_changes("--ships 4, 3 --no-timer") == {"ships": (4, 3), "timer": None}
