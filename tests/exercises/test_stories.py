import json
from dataclasses import asdict

import pytest

from exercises.errors import InputError
from exercises.stories import read_story, stories

LEAST = {"response": "yield", "predictors": ["rainfall"]}


def test_there_are_stories_for_every_kind_of_question():
    every = stories().values()
    assert sum(len(story.predictors) == 1 for story in every) >= 24
    assert sum(len(story.predictors) > 1 for story in every) >= 14
    assert sum(sum(not x.levels for x in story.predictors) >= 6 for story in every) >= 5
    assert sum(bool(story.predictors[-1].levels) for story in every) >= 5
    for shape in ("origin", "exponential", "power", "repeats"):
        assert sum(shape in story.shapes for story in every) >= 4


def test_every_story_has_units_and_possible_ranges():
    for story in stories().values():
        assert story.setting.endswith(".") and not any(letter.isdigit() for letter in story.setting)
        for variable in (story.response, *(x for x in story.predictors if not x.levels)):
            assert variable.unit and 0 <= variable.low < variable.high <= (100 if variable.unit == "%" else 999)


def test_a_story_survives_json():
    for story in (*stories().values(), read_story(LEAST, "paper.toml")):
        assert read_story(json.loads(json.dumps(asdict(story))), "key.json") == story


def test_names_are_enough():
    story = read_story({"response": "crop yield", "predictors": "rainfall", "case": "nursery"}, "paper.toml")
    assert (story.id, story.title, story.cases) == ("crop-yield", "Crop yield", "nurseries")
    assert [x.name for x in story.predictors] == ["rainfall"]


@pytest.mark.parametrize(
    ("unit", "one"),
    [
        ("kg", "1 kg"),
        ("hours", "one hour"),
        ("inches", "one inch"),
        ("%", "one percentage point"),
        ("thousand vehicles", "one thousand vehicles"),
        ("bags per hectare", "one bag per hectare"),
        ("degrees Celsius", "one degree Celsius"),
    ],
)
def test_a_rise_of_one_unit_is_put_in_words(unit, one):
    assert read_story(LEAST | {"predictors": [{"name": "x", "unit": unit}]}, "").predictors[0].one == one


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"setings": "."}, 'unknown key "setings". Did you mean "setting"'),
        ({"response": None}, '"response" is missing'),
        ({"response": 3}, "response: write a name"),
        ({"response": {"name": "y", "units": "kg"}}, 'response: unknown key "units". Did you mean "unit"'),
        ({"response": {"name": "y", "low": 5, "high": 2}}, '"high" must be above "low"'),
        ({"response": {"name": "y", "low": float("nan")}}, '"low" must be a number'),
        ({"response": {"name": "y", "levels": ["a", "b"]}}, "only a predictor"),
        ({"predictors": [{"unit": "mm"}]}, 'predictor 1: "name" is missing'),
        ({"predictors": [{"name": "x", "direction": "sideways"}]}, '"direction" must be "up"'),
        ({"predictors": [{"name": "x", "levels": ["a", "b", "c"]}]}, "two groups"),
        ({"predictors": ["yield"]}, 'two variables are named "yield"'),
        ({"shapes": ["powr"]}, 'Did you mean "power"'),
        ({"timed": "yes"}, "true or false"),
    ],
)
def test_a_mistake_names_its_place(change, message):
    with pytest.raises(InputError, match=f"^paper.toml.*{message}"):
        read_story(LEAST | change, "paper.toml")
