"""Remembers a thing under the user's own name for it, names it later, and forgets it."""

import re
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from model.answering.belongings import matching
from model.answering.belongings.store import Belonging, belongings_file, changing, load_belongings
from model.answering.belongings.view import View
from model.answering.text.page import Page
from model.core import phrases
from model.core.answer import Evidence, Finding, declined
from model.core.errors import CancelCheck, InputError
from model.core.memory_orders import Order, spoken_name
from model.core.scene import Box
from model.core.words import content_words
from model.perception.models import PerceptionModels

MAX_THINGS, MAX_VIEWS, MAX_NAME = 100, 6, 60
WHOLE = Box(0, 0, 1, 1)


def _key(name: str) -> list[str]:
    return content_words(name) or [name.casefold()]


def _what_is_new(thing: Belonging, view: View) -> str:
    """One more word, such as "decaffeinated", may be all that tells two packs apart."""
    text = "; ".join(line.text for line in matching.new_lines(thing, view)[:2])
    return text and phrases.NEW_PRINT.format(text=text, name=spoken_name(thing.name))


def _with_room(place: Box) -> Box:
    """A thing is parted from its background by what lies around it."""
    room = np.multiply((place.width, place.height) * 2, (-0.5, -0.5, 0.5, 0.5))
    return Box(*(place + room + np.sign(room) * 0.05).clip(0, 1).tolist())


class Memory:
    """The file is read each time, as another program may have changed it."""

    def __init__(self, models: PerceptionModels) -> None:
        self._models = models
        self.last_named = ""
        """The thing that the last reply spoke of, which "forget that" means."""
        self._forgotten: list[tuple[float, list[Belonging]]] = []
        """When each thing was forgotten, and its views. They are kept until the program ends."""

    @property
    def last_forgot_at(self) -> float | None:
        """By `time.monotonic`. None if there is nothing to restore."""
        return self._forgotten[-1][0] if self._forgotten else None

    @property
    def _path(self) -> Path:
        return belongings_file(self._models.choice.belongings)

    def obey(self, order: Order, page: Page | None, check: CancelCheck) -> Finding:
        try:
            if order.verb == "remember" and page:
                return self._remember(order.name, page, check)
            if order.verb == "forget":
                meant = self.meant_by(order, page, check)
                return meant if meant.status == "declined" else self._forget(meant.value)
            if order.verb == "restore":
                return self._restore()
            names = dict.fromkeys(spoken_name(one.name) for one in load_belongings(self._path))
        except InputError as error:
            return self._failure(error)
        listing = phrases.BELONGINGS.format(names=phrases.listed(list(names)))
        return Finding(listing if names else phrases.NO_BELONGINGS, "answered", "memory")

    def meant_by(self, order: Order, page: Page | None, check: CancelCheck) -> Finding:
        """The thing that an order to forget is about, with its stored name as the value."""
        try:
            things = load_belongings(self._path)
        except InputError as error:
            return self._failure(error)
        name = order.name or self.last_named
        if not name and page and (seen := self._seen(things, page, check, phrases.IS_YOURS)):
            name = seen.value
        if not name:
            return declined(phrases.FORGET_WHAT, "memory")
        if not (known := [one.name for one in things if _key(one.name) == _key(name)]):
            return declined(phrases.NOT_REMEMBERED, "memory")
        return Finding(spoken_name(known[0]), "answered", "memory", value=known[0])

    def name_of(self, page: Page, check: CancelCheck, question: str = "") -> Finding | None:
        """What it is, if it is remembered. Else a refusal, if the `question` names a thing."""
        try:
            things = load_belongings(self._path)
        except InputError:  # any order about the list says so
            return None
        if seen := self._seen(things, page, check, phrases.IS_YOURS):
            return seen
        asked = [x for x in things if set(_key(x.name)) <= set(content_words(question))]
        if not asked:
            return None
        view = View(self._models, page, check)
        advice = next(filter(None, (_what_is_new(x, view) for x in asked)), phrases.SHOW_THAT_SIDE)
        refusal = phrases.NOT_RECOGNISED.format(name=spoken_name(asked[0].name))
        return declined(f"{refusal} {advice}", "memory")

    def called(self, name: str) -> list[Belonging]:
        """The views of the thing with this name. "My keys" may be short for "my house keys"."""
        try:
            things = load_belongings(self._path)
        except InputError:
            return []
        exact = [x for x in things if _key(x.name) == _key(name)]
        wider = [x for x in things if set(_key(name)) < set(_key(x.name))]
        owned = name.casefold().startswith(("my ", "our ")) and len({x.name for x in wider}) == 1
        return exact or wider * owned

    def found(self, views: list[Belonging], page: Page, check: CancelCheck) -> Finding | None:
        """Wherever it is in view. The place that is most like it is looked at by itself."""
        things, matcher, scene = load_belongings(self._path), self._models.matcher, page.scene
        own = [x for x in views if matcher and x.features_model == self._models.choice.matcher]
        places = [matcher.place_most_like(scene.image, x.features) for x in own if matcher]
        for place in dict.fromkeys([*places, WHOLE]):
            check()
            part = page if place == WHOLE else Page(scene.within(_with_room(place)), page.intents)
            seen = self._seen(things, part, check, phrases.SEES_YOURS)
            if seen and seen.value == views[0].name:
                centre = seen.evidence[0].box if place == WHOLE and seen.evidence else place
                return replace(seen, evidence=(Evidence(seen.value, centre, 1.0, "object"),))
        return None

    def _seen(
        self, things: list[Belonging], page: Page, check: CancelCheck, wording: str
    ) -> Finding | None:
        if not things or page.scene.quality.flaw:
            return None
        view = View(self._models, page, check)
        if (known := matching.recognised(things, view)) is None:
            return None
        self.last_named = name = known[0].name
        largest = sorted(view.own_lines, key=lambda line: -line.page.height)[:4]
        clause, evidence = wording.format(name=spoken_name(name)), map(Evidence.of, largest)
        finding = Finding(clause, "answered", "memory", tuple(evidence), name)
        finding = finding if known[1] else finding.hedged(phrases.GUESS)
        return finding.followed_by(new) if (new := _what_is_new(known[0], view)) else finding

    def is_asked_about(self, question: str) -> bool:
        """As in "are these my heart tablets?"."""
        try:
            names = [_key(one.name) for one in load_belongings(self._path)]
        except InputError:
            return False
        return (
            bool(re.match(r"(?i)\W*(?:is|are) (?:this|that|it|these|those|they)\b", question))
            and content_words(question) in names
        )

    def _failure(self, error: InputError) -> Finding:
        reason = str(error).replace(str(self._path), self._path.name)
        return declined(phrases.BELONGINGS_FAILED.format(reason=reason), "memory")

    def _remember(self, name: str, page: Page, check: CancelCheck) -> Finding:
        if not any(map(str.isalnum, name)) or len(name) > MAX_NAME:
            return declined(phrases.NEEDS_A_NAME, "memory")
        view = View(self._models, page, check)
        printed = matching.is_printed((kept := view.kept_as(name)).words)
        if page.scene.quality.flaw or (page.is_medicine and not printed):
            return declined(phrases.NOTHING_TO_KNOW_BY, "memory")
        with changing(self._path) as things:
            others = [one for one in things if _key(one.name) != _key(name)]
            twin, sure = matching.recognised(others, view) or (None, False)
            if twin and sure:
                self.last_named = twin.name
                return declined(
                    phrases.CANNOT_TELL_APART.format(name=spoken_name(twin.name)), "memory"
                )
            if len({one.name for one in others}) >= MAX_THINGS:
                return declined(phrases.TOO_MANY_BELONGINGS, "memory")
            views = [x._replace(name=name) for x in things if _key(x.name) == _key(name)]
            things[:] = [*others, *views[1 - MAX_VIEWS :], kept]
        self.last_named = name
        self._forgotten = [x for x in self._forgotten if _key(x[1][0].name) != _key(name)]
        wording = phrases.REMEMBERED if printed else phrases.REMEMBERED_BY_LOOKS
        return Finding(wording.format(name=spoken_name(name)), "answered", "memory")

    def _forget(self, name: str) -> Finding:
        with changing(self._path) as things:
            views = [one for one in things if _key(one.name) == _key(name)]
            things[:] = [one for one in things if _key(one.name) != _key(name)]
        self.last_named = ""
        if views:
            self._forgotten.append((time.monotonic(), views))
        return Finding(phrases.FORGOTTEN.format(name=spoken_name(name)), "answered", "memory")

    def _restore(self) -> Finding:
        if not self._forgotten:
            return declined(phrases.NOTHING_TO_RESTORE, "memory")
        _, views = self._forgotten[-1]
        with changing(self._path) as things:
            things.extend(views)
        self._forgotten.pop()
        self.last_named = name = views[0].name
        return Finding(phrases.RESTORED.format(name=spoken_name(name)), "answered", "memory")
