"""Pages only read. Whatever they change, they change through the API (see static/js/common/forms.js)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, cast, get_type_hints

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse

from annotation.common.api import failures
from annotation.common.api.serializers import InputSerializer
from annotation.common.queries.memberships import member_with_role
from annotation.models.projects import Member, Role

F = TypeVar("F", bound=Callable[..., Any])
Context = dict[str, Any]
Section = Literal["Work", "Results", "Data", "Manage"]
SECTIONS: tuple[Section, ...] = ("Work", "Results", "Data", "Manage")


@dataclass(frozen=True)
class Nav:
    """A page's entry in the sidebar. "{items}" in a title stands for "Tables" or "Paragraphs".

    A page `inside` another, which is given by name, shares that page's entry for those who have it.
    """

    section: Section
    order: int
    title: str
    when: Callable[[Member], bool] = lambda member: True
    inside: str = ""


@dataclass(frozen=True)
class PageRoute:
    name: str
    route: str
    role: Role | None
    template: str
    nav: Nav | None
    query: type[InputSerializer] | None
    function: Callable[..., Context | HttpResponseBase]

    @property
    def path(self) -> str:
        return f"projects/<slug:slug>/{self.route}" if self.role else self.route

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.function)

    def view(self, request: HttpRequest, **values: Any) -> HttpResponseBase:
        user, frame = cast(User, request.user), {}
        try:
            if self.role:
                values["member"] = member_with_role(user, values.pop("slug"), self.role)
                frame = _frame(values["member"], request.path)
            values |= {
                name: value for name, value in [("user", user), ("request", request)] if name in self.hints
            }
            if self.query:  # links pick up parameters on their way, so those unknown are no fault
                values["query"] = frame["query"] = self.query.read(request.GET, ignore_unknown=True)
            result = self.function(**values)
        except failures.EXPECTED as error:
            status, message = failures.describe(error)
            return render(request, "problem.html", frame | {"message": message}, status=status)
        return render(request, self.template, frame | result) if isinstance(result, dict) else result


PAGES: list[PageRoute] = []


def page(
    route: str,
    role: Role | None,
    template: str = "",
    nav: Nav | None = None,
    name: str = "",
    query: type[InputSerializer] | None = None,
) -> Callable[[F], F]:
    """With a role, the route lies under /projects/{slug}/; without, it is for anyone signed in.

    The function may take `member` or `user`, `request`, the route's own parameters, and `query` as the
    serializer given here reads it. It returns the template's context, or a response. The URL is named after
    the function, unless `name` is given.
    """

    def register(function: F) -> F:
        PAGES.append(PageRoute(name or function.__name__, route, role, template, nav, query, function))
        return function

    return register


def _frame(member: Member, here: str) -> Context:
    """What every page of a project can use."""
    project = member.project
    return _navigation(member, here) | {
        "member": member,
        "project": project,
        "scheme": project.scheme,
        "api": f"/api{reverse('home', args=[project.slug])}",
    }


def _navigation(member: Member, here: str) -> Context:
    """The sidebar's entries, and the pages that share the current one."""
    offered = [
        (p.name, p.nav) for p in PAGES if p.nav and p.role and member.has(p.role) and p.nav.when(member)
    ]
    navs = dict(sorted(offered, key=lambda pair: (SECTIONS.index(pair[1].section), pair[1].order)))
    urls = {name: reverse(name, args=[member.project.slug]) for name in navs}
    entry_of = {name: nav.inside if nav.inside in navs else name for name, nav in navs.items()}
    above = (name for name, url in urls.items() if here == url or (here.startswith(url) and name != "home"))
    current = max(above, key=lambda name: len(urls[name]), default="")
    entry = entry_of.get(current)
    siblings = [name for name in navs if entry_of[name] == entry]

    def link(name: str, marked: str | None) -> Context:
        title = navs[name].title.format(items=f"{member.project.kind.title()}s")
        return {"section": navs[name].section, "title": title, "url": urls[name], "current": name == marked}

    return {
        "navigation": [link(name, entry) for name in navs if entry_of[name] == name],
        "siblings": [link(name, current) for name in sorted(siblings, key=lambda name: name != entry)],
    }
