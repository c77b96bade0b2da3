"""`battleship` alone on a terminal: the menu, each game that it starts, and the menu again."""

from dataclasses import replace

from battleship.cli.arguments import parse
from battleship.cli.plan import usual_name
from battleship.net.address import NetError
from battleship.player.events import ExitStatus
from battleship.store.files import StoreError
from battleship.store.home import Home
from battleship.store.rebuild import find_unfinished
from battleship.ui.lines.output import Output
from battleship.ui.pages.menu import MenuPage
from battleship.ui.pages.window import show_page
from battleship.ui.terminal.device import has_screen
from battleship.ui.terminal.display import Page


def run_menu(home: Home, output: Output) -> ExitStatus:
    """The status is that of the last match, unless somebody cheated in an earlier one."""

    def history() -> Page:
        from battleship.cli.recorded_game import history_page

        return history_page(home, animate=menu.settings.animation)

    find_unfinished(home)
    settings = home.settings()._replace(animation=output.look.animate)
    menu = MenuPage(settings, usual_name(home), home.remember, history)
    status, complaint = ExitStatus.DONE, ""
    while has_screen():  # which a terminal that has gone is not
        menu.open([mark.opponent for mark in home.resumable()], complaint)
        show_page(output.look, menu)
        if menu.command is None:
            break
        if menu.command[0] == "party":
            from battleship.cli.party import party_on_screen as on_screen
        else:
            from battleship.cli.play import play_on_screen as on_screen

        output.look = replace(output.look, animate=menu.settings.animation)
        args = parse(menu.command)
        args.name = menu.settings.name
        try:
            played = on_screen(args, home, output)
        except (NetError, StoreError) as error:
            complaint = str(error)
            continue
        complaint = played.error
        if played.level:
            menu.choose_level(played.level)
        if ExitStatus.COULD_NOT is not played.status and status is not ExitStatus.CHEATED:
            status = played.status
        if played.signalled:
            break
    return status
