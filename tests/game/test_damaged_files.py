import random

from tests.game.samples import DOCUMENTS, mutated, open_everything


def test_the_undamaged_sample_opens_cleanly():
    models = open_everything(DOCUMENTS)
    assert len(models) == 14
    assert {problem.code for model in models for problem in model.problems} <= {"missing-step-parent"}


def test_random_damage_gives_models_or_messages():
    chance = random.Random(0)
    assert sum(len(open_everything(mutated(chance)[0])) for _ in range(150)) > 1500
