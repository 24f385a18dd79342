"""All that a node can do for a hub, on one build of its site, in one run."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from flwr.app import Context, Message
from flwr.clientapp import ClientApp

from expectations.gate import require_passed
from expectations.record import digest
from flows.deployment.description import describe
from flows.deployment.policy import Policy
from flows.deployment.records import EvaluationOrder, ScoreOrder, Step, require_deployable
from flows.deployment.site_scoring import SiteScoring
from flows.steps import MODELS, record_thresholds
from icufed.errors import IcufedError
from icufed.site import Site
from modeling.arms import RULES, TrainingPlan
from modeling.baselines import baseline, hour_counts
from modeling.clients import Client
from modeling.evaluation.at_site import SiteEvaluator
from modeling.federation.apps import client_app
from modeling.federation.messages import Request, content
from modeling.federation.packing import pack, unpack
from modeling.federation.refusals import Code, Refusal
from modeling.jobs import Job, Recipe
from modeling.learning import Arrays
from modeling.privacy.ledger import Ledger
from modeling.reading import Reader, read_windows
from modeling.selection import Selection

STATE_FOLDER = "federation"


@dataclass
class SiteWork:
    name: str
    site: Site
    run: str
    policy: Policy
    device: str
    _reader: Reader = field(default_factory=Reader)
    _checked_tasks: set[str] = field(default_factory=set)
    _admitted: Job | None = None

    def train(self, job: Job, message: Message, context: Context) -> Message:
        client = Client(name=self.name, folders=(self.site.folder,))
        if job != self._admitted:
            self._require_checked(job.selection.task)
            self.policy.require_floors(job.recipe)
            job.require_fit(self.site)
            persons = self._reader.dataset(client, job.selection).train.person_id
            if len(np.unique(persons)) < self.policy.min_patients:
                raise Refusal(Code.TOO_FEW_PATIENTS)
            self._admitted = job
        is_on_cpu = job.recipe.privacy or not job.recipe.learner().can_use_cuda
        context.node_config["client"] = client.model_dump_json()
        context.node_config["device"] = "cpu" if is_on_cpu else self.device
        return self._training(message, context)

    def answer(self, message: Message, context: Context) -> Message:
        """Any step that is not a method's."""
        request = Request.of(message)
        match request.step:
            case Step.DESCRIBE:
                plan = self._accepted(_read(request, TrainingPlan))
                reply = pack(describe(self.name, self.site, plan))
            case Step.COUNT_HOURS:
                reply = self._count_hours(_read(request, Selection))
            case Step.SCORE:
                reply = self._score(_read(request, ScoreOrder))
            case Step.VALIDATE:
                reply = pack(self._evaluator(_read(request, EvaluationOrder)).validation_scores())
            case Step.BIN_NEGATIVES:
                reply = pack(self._evaluator(_read(request, EvaluationOrder)).negative_scores())
            case Step.EVALUATE:
                reply = self._evaluate(_read(request, EvaluationOrder))
            case _:
                raise Refusal(Code.BAD_REQUEST)
        return Message(content(reply), reply_to=message)

    @cached_property
    def _training(self) -> ClientApp:
        folder = self.site.folder / STATE_FOLDER
        return client_app(self._reader, lambda: Ledger(folder, self.run, self.policy.privacy_limit))

    def _accepted(self, plan: TrainingPlan) -> TrainingPlan:
        """Refuses now what it would refuse later, when others have already trained."""
        self._require_checked(plan.task)
        require_deployable(plan)
        for arm in plan.arms.values():
            if arm.model in RULES:
                windows = {self.name: read_windows(self.site.features(plan.task))}
                baseline(arm.model, windows, Selection.per_fold(plan, arm)[0])
            elif not arm.is_baseline:
                self.policy.require_floors(Recipe.of(arm))
        return plan

    def _count_hours(self, selection: Selection) -> Arrays:
        self._require_checked(selection.task)
        return {"counts": hour_counts(read_windows(self.site.features(selection.task)), selection)}

    def _score(self, order: ScoreOrder) -> Arrays:
        self._accepted(order.plan)
        floor = self.policy.min_patients
        return pack(
            SiteScoring(self.name, self.site, order, self._reader, self.device, floor).run()
        )

    def _evaluate(self, order: EvaluationOrder) -> Arrays:
        evaluator = self._evaluator(order)
        aggregates = evaluator.test_aggregates(order.thresholds, order.negatives)
        # The hub's names for arms would otherwise choose a folder.
        known = {arm: found for arm, found in order.thresholds.items() if arm in evaluator.arms}
        record_thresholds(self.site.folder / MODELS, known, order.plan.alert_rate)
        return pack(aggregates)

    def _evaluator(self, order: EvaluationOrder) -> SiteEvaluator:
        self._require_checked(order.task)
        # Whoever knew the draws could solve their totals for each patient's part.
        secret = int(digest(self.site.features(order.task)), 16)
        return SiteEvaluator(
            pl.scan_parquet(self.site.predictions, glob=False),
            order.plan.model_copy(update={"bootstrap_seed": order.plan.bootstrap_seed + secret}),
            has_onsets=order.task != "weaning",
            min_patients=self.policy.min_patients,
        )

    def _require_checked(self, task: str) -> None:
        if task not in self._checked_tasks:
            try:
                require_passed(self.site, task)
            except IcufedError as error:
                raise Refusal(Code.NOT_CHECKED) from error
            self._checked_tasks.add(task)


def _read(request: Request, kind: type) -> Any:
    try:
        return unpack(request.arrays, kind)
    except ValueError as error:
        raise Refusal(Code.BAD_REQUEST) from error
