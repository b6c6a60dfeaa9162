"""The real command and recipe, with fewer steps of training: simulated signs need few."""

import sys

SHORTER = {"STEPS": (150, 150), "AUGMENTED_FRAMES": 8000}
COMMANDS_THAT_TRAIN = {"train", "evaluate", "setup", "record", "teach"}

if __name__ == "__main__":
    from ui.cli.main import main

    if COMMANDS_THAT_TRAIN.intersection(sys.argv):
        from recognizer.training import recipe

        vars(recipe).update(SHORTER)
    main()
