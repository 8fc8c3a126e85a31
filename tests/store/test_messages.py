"""A stage or the command shows what the library logs; a program that imports it decides itself."""

import logging

from wikined.store.errors import short_errors


def test_a_program_shows_the_librarys_messages_once_and_no_others(capsys):
    log = logging.getLogger("wikined.embedding.training.trainer")
    for number in (1, 2):
        with short_errors():
            log.info("run %d", number)
            logging.getLogger("urllib3").warning("not for users")
    log.info("after the program")
    assert capsys.readouterr() == ("", "run 1\nrun 2\n")
