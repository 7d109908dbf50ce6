"""Let Optuna choose one of Handa's parameters, on short games."""

import statistics

import optuna

import mspacbot


def objective(trial):
    params = {"avoid_x2": trial.suggest_float("avoid_x2", 10, 100)}
    games = mspacbot.evaluate("handa", params, seeds=range(2), frames=1500)
    return statistics.fmean(game.score for game in games)


study = optuna.create_study(direction="maximize")
study.optimize(objective, n_trials=2)
print(study.best_value)
