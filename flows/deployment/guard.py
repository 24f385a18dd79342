"""Stands between a hub's message and the site. It decides what is answered, and what is masked."""

import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from flwr.app import Context, Error, Message, RecordDict

from flows.deployment.policy import Policy
from flows.deployment.records import Step
from flows.deployment.site_work import SiteWork
from icufed import __version__
from icufed.errors import IcufedError
from icufed.site import Site
from modeling.federation.masking import masked_reply, stage_of
from modeling.federation.messages import Request
from modeling.federation.refusals import Code, Refusal
from modeling.federation.updates import are_finite
from modeling.jobs import Job
from modeling.privacy.ledger import BudgetError

_OPEN_STEPS = (Step.DESCRIBE, Step.SCORE, Step.VALIDATE, Step.BIN_NEGATIVES, Step.EVALUATE)


class Reply(NamedTuple):
    message: Message
    step: str
    kind: str
    """`open`, `unmasked`, `masked` with the stage of the sum, or `refusal` with its code."""


class Guard:
    def __init__(
        self, name: str, folder: Path, policy: Policy, device: str, tell: Callable[[str], None]
    ) -> None:
        self._name, self._folder, self._policy, self._device = name, folder, policy, device
        self._tell, self._context = tell, Context(0, 0, {}, RecordDict(), {})
        self._work: SiteWork | None = None

    def reply(self, message: Message) -> Reply:
        """Whatever goes wrong, the hub gets a code and only the operator gets the text."""
        step = ""
        try:
            request, job = _parsed(message)
            step = request.step
            answered, kind = self._answer(message, request, job)
            return Reply(answered, step, kind)
        except Exception as error:
            code = _code_of(error)
            causes = [str(one) for one in (error, error.__cause__) if one]
            self._tell(traceback.format_exc() if code == Code.FAILED else " ".join(causes))
            refusal = Message(Error(int(code), ""), reply_to=message)
            return Reply(refusal, step, f"refusal: {code.name.lower()}")

    def _answer(self, message: Message, request: Request, job: Job | None) -> tuple[Message, str]:
        work = self._work_for(request, job)
        answer = partial(work.train, job) if job else work.answer
        is_open = request.step in (job.recipe.method().open_steps if job else _OPEN_STEPS)
        if stage := stage_of(message):
            reply = masked_reply(message, self._context, answer, self._policy.min_sites)
            return reply, f"masked: {stage}"
        if not is_open and not self._policy.allow_unmasked:
            raise Refusal(Code.UNMASKED)
        reply = answer(message, self._context)
        if job is None and request.step == Step.EVALUATE:
            self._work = None  # the study is over, and its rows need not stay in memory
        return reply, "open" if is_open else "unmasked"

    def _work_for(self, request: Request, job: Job | None) -> SiteWork:
        """A site may be built again at any time, so its manifest is read for each message."""
        site, run = Site.open(self._folder), request.settings["run"]
        is_first = job is None and request.step == Step.DESCRIBE
        if not is_first and site.fingerprint not in request.settings["fingerprints"].split(","):
            raise Refusal(Code.SITE_CHANGED)
        if is_first or not self._work or (self._work.site, self._work.run) != (site, run):
            self._work = SiteWork(self._name, site, run, self._policy, self._device)
        return self._work


def _parsed(message: Message) -> tuple[Request, Job | None]:
    try:
        request = Request.of(message)
        if request.settings["version"] != __version__:
            raise Refusal(Code.OTHER_VERSION)
        if not are_finite(request.arrays) or not {"run", "fingerprints"} <= request.settings.keys():
            raise Refusal(Code.BAD_REQUEST)
        job = Job.model_validate_json(text) if (text := request.settings.get("job")) else None
    except Refusal:
        raise
    except (KeyError, ValueError, TypeError, IcufedError) as error:
        raise Refusal(Code.BAD_REQUEST) from error
    if job and not job.recipe.is_federated:
        raise Refusal(Code.BAD_REQUEST)
    return request, job


def _code_of(error: Exception) -> Code:
    match error:
        case Refusal():
            return error.code
        case BudgetError():
            return Code.OVER_BUDGET
        case IcufedError():
            return Code.UNUSABLE_DATA
    return Code.FAILED
