"""`python -m spacy_fewner` is the `fewner` command."""

from .cli.main import main

if __name__ == "__main__":
    main()
