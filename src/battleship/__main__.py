"""The `battleship` command, and `python -m battleship`."""


def main() -> int:
    try:
        from battleship.cli.main import main
    except KeyboardInterrupt:
        return 1  # as at any later moment before a game
    return main()


if __name__ == "__main__":
    raise SystemExit(main())
