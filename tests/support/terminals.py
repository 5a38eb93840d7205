"""Give a forked command a terminal."""

import os


def attach_to(terminal):
    os.setsid()
    for stream in range(3):
        os.dup2(os.open(terminal, os.O_RDWR), stream)
