"""Functions for a worker to run. They travel by name, so they need a module of their own."""

import itertools
import os
import time
from pathlib import Path

from inspector.model.progress import track


def process_id(sources):
    return os.getpid()


def die(sources):
    os._exit(3)


def fail(sources):
    raise ValueError("postgresql://someone:hunter2@localhost/db")


def lose_patience_quickly(sources):
    from inspector.sources.postgres import watched_connection

    watched_connection.SILENCE_SECONDS = 1


def endless_query(sources):
    database = sources.store.database
    if database.dialect == "postgres":
        return database.query("SELECT pg_sleep(600)")
    return database.query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n")


def count_until_closed(sources, farewell):
    try:
        number = 0
        while True:
            yield number
            number += 1
            time.sleep(0.01)
    finally:
        Path(farewell).write_text("tidied")


def decoded_size(sources, size):
    from inspector.formats.blobs import UnreadableError, decode

    try:
        return len(decode("bytes", bytes(size)))
    except UnreadableError as error:
        return str(error)


def work_until_cancelled(sources, farewell):
    try:
        for _ in track(itertools.count(), "Counting"):
            time.sleep(0.001)
    finally:
        for _ in track(range(3), "Tidying"):
            time.sleep(0.02)
        Path(farewell).write_text("tidied")


def add_slowly(sources, numbers):
    return sum(time.sleep(0.02) or number for number in track(numbers, "Adding"))


def unsendable(sources):
    return lambda: None
