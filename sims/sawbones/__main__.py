"""`python -m sawbones` is the `sawbones` command."""

from sawbones.cli.main import main

if __name__ == "__main__":
    main()
