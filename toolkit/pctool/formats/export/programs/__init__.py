"""Solutions, checkers, interactors and validators, in the shapes that judges take."""
