"""What Iconoclast's tactics `auto` loses to `best`, over generated duels, all solved exactly."""

import argparse
from random import Random
from statistics import mean

import buckler
from buckler.analysis.fight.exact import score
from buckler.files.writing import toml_text


def fighter(random, name):
    def sometimes(chance, **fields):
        return fields if random.random() < chance else {}

    weapon = {"multiplier": random.randint(2, 12), "deflects": random.random() < 0.85}
    weapon |= sometimes(0.15, ranged=True, foe_defense=random.choice([0, -10, -30]))
    return {
        "name": name,
        "pa": random.randint(11, 50),
        "combat": random.randint(5, 55),
        "trauma": random.randint(20, 110),
        "weapon": weapon,
        **sometimes(0.2, shield={"deflect_bonus": random.randint(5, 20)}),
        **sometimes(0.25, armor={"dv": random.randint(1, 8)}),
        **sometimes(0.15, defense_bonus=random.randint(-10, 20)),
        **sometimes(0.15, riposte=True),
        **sometimes(0.1, sixth_beat=True),
        **sometimes(0.1, dodge_cost=random.randint(0, 1)),
        **sometimes(0.15, deflect_cost=0),
    }


def duel(random):
    """A duel in which the first fighter plays `auto`, against any tactics."""
    foe = {"tactics": random.choice(["auto", "auto", "best", "absorb", "dodge", "deflect"])}
    options = {"several_blows": "each" if random.random() < 0.1 else "total"}
    fighters = [fighter(random, "A"), fighter(random, "B") | foe]
    return buckler.parse_fight(
        toml_text({"rules": "iconoclast", "options": options, "fighters": fighters})
    )


def losses(duels, seed, habits=("auto",)):
    """For each of the habits, the points of score that it loses to `best` in each duel."""
    random, lost = Random(seed), {habit: [] for habit in habits}
    for _ in range(duels):
        fight = duel(random)
        best = score(buckler.revise(fight, changes={"A.tactics": "best"}))
        for habit in habits:
            lost[habit].append(
                100 * (best - score(buckler.revise(fight, changes={"A.tactics": habit})))
            )
    return lost


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=400)
    parser.add_argument("--seed", type=int, default=2)
    given = parser.parse_args()
    for habit, lost in losses(
        given.duels, given.seed, ("auto", "absorb", "dodge", "deflect")
    ).items():
        print(f"{habit:8} loses {mean(lost):.2f} points on average, {max(lost):.2f} at worst")
