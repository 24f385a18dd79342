"""A client's own record of what it has spent, and of every private reply that it has given."""

import hashlib
import io
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np

from icufed.errors import InputError
from modeling.arms import Privacy
from modeling.learning import Arrays
from modeling.privacy.accounting import Noise

FORMAT_VERSION = 1
LEDGER_FILE = "ledger.sqlite"
_ROUNDING = 1 + 1e-9
_SCHEMA = f"""
    create table if not exists account (
        id text primary key, run text, job text, epsilon real, delta real, noise text,
        opened_at text default current_timestamp
    );
    create table if not exists reply (
        account text, step text, request text, arrays blob, primary key (account, step, request)
    );
    pragma user_version = {FORMAT_VERSION};
"""


class BudgetError(InputError):
    """The client refuses, since an answer would pass its privacy budget."""


class Ledger:
    """Kept in `folder`, or else in memory. Each job of each run has an account, which is charged
    its whole budget when it is opened. `limit` bounds the sum over all accounts."""

    def __init__(
        self, folder: Path | None = None, run: str = "", limit: Privacy | None = None
    ) -> None:
        self._folder, self._run, self._limit = folder, run, limit

    def allow_job_without_privacy(self) -> None:
        if self._limit:
            raise BudgetError("This client has a privacy limit. Give the arm `privacy`.")

    def open_account(self, job: str, privacy: Privacy, derive: Callable[[], Noise]) -> Noise:
        """The noise of this job, derived once."""
        with self._transaction() as database:
            account = self._account(job)
            if row := database.execute(
                "select noise from account where id = ?", [account]
            ).fetchone():
                return Noise(*json.loads(row[0]))
            self._require_within_limit(privacy)
            noise = derive()
            database.execute(
                "insert into account (id, run, job, epsilon, delta, noise) values (?,?,?,?,?,?)",
                [account, self._run, job, privacy.epsilon, privacy.delta, json.dumps(noise)],
            )
            return noise

    def reply(
        self, job: str, step: str, request: Arrays, allowed: int, release: Callable[[], Arrays]
    ) -> Arrays:
        """A new release, recorded before it is returned. A request that was answered before gets
        the same reply, which tells nothing new, so a repeated round costs nothing."""
        key = [self._account(job), step, _digest(request)]
        with self._transaction() as database:
            of_step = "from reply where account = ? and step = ?"
            if row := database.execute(f"select arrays {of_step} and request = ?", key).fetchone():
                return dict(np.load(io.BytesIO(row[0]), allow_pickle=False))
            if database.execute(f"select count(*) {of_step}", key[:2]).fetchone()[0] >= allowed:
                raise BudgetError(
                    f"The privacy budget allows step '{step}' {allowed} times, and is spent."
                )
            reply, buffer = release(), io.BytesIO()
            np.savez(buffer, allow_pickle=False, **reply)
            database.execute("insert into reply values (?, ?, ?, ?)", [*key, buffer.getvalue()])
            return reply

    def spent(self) -> tuple[float, float]:
        """Epsilon and delta, each summed over all accounts."""
        query = "select total(epsilon), total(delta) from account"
        epsilon, delta = self._database.execute(query).fetchone()
        return epsilon, delta

    def _require_within_limit(self, privacy: Privacy) -> None:
        epsilon, delta = self.spent()
        if (limit := self._limit) and (
            epsilon + privacy.epsilon > limit.epsilon * _ROUNDING
            or delta + privacy.delta > limit.delta * _ROUNDING
        ):
            raise BudgetError(
                f"This client has spent epsilon {epsilon:g} of {limit.epsilon:g} and delta "
                f"{delta:g} of {limit.delta:g}, and the job asks for more than is left."
            )

    def _account(self, job: str) -> str:
        return hashlib.sha256(json.dumps([self._run, job]).encode()).hexdigest()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """Holds the write lock throughout, so two processes cannot both spend the last step."""
        with self._database as database:
            database.execute("begin immediate")
            yield database

    @cached_property
    def _database(self) -> sqlite3.Connection:
        if self._folder:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = self._folder / LEDGER_FILE if self._folder else ":memory:"
        try:
            database = sqlite3.connect(file, timeout=600, check_same_thread=False)
            if database.execute("pragma user_version").fetchone()[0] > FORMAT_VERSION:
                raise InputError(f"{file} was written by a later icufed. Upgrade to use it.")
            database.executescript(_SCHEMA)
        except sqlite3.Error as error:
            raise InputError(f"Cannot use the privacy ledger {file}: {error}.") from error
        return database


def _digest(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for name, values in sorted(arrays.items()):
        digest.update(repr((name, values.dtype.str, values.shape)).encode() + values.tobytes())
    return digest.hexdigest()
