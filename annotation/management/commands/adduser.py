from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from annotation.management.database import DatabaseCommand, add_project_argument, find_project
from annotation.managing.actions.accounts import create_link, create_token, find_or_create_user
from annotation.managing.actions.members import add_member
from annotation.models.projects import Member, Role


class Command(DatabaseCommand):
    help = "Give a person a role in a project, and print a single-use sign-in link or an API token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="a new or existing user name; roles add up")
        add_project_argument(parser)
        parser.add_argument("--role", required=True, choices=["annotator", "harmonizer", "manager"])
        parser.add_argument(
            "--group", default="", metavar="NAME", help="for annotators; default: the smallest"
        )
        parser.add_argument("--token", action="store_true", help="print an API token instead of a link")

    def handle(self, name: str, project: str, role: str, group: str, token: bool, **options: Any) -> None:
        with transaction.atomic():
            user, _ = find_or_create_user(name)
            member = add_member(Member.operator(find_project(project)), user, Role(role), group)
            secret = create_token(user, "From the command line") if token else create_link(user)
        where = f", in group {member.group.name}" if member.group else ""
        self.stderr.write(f"{user} is now {role} of {project}{where}.", style_func=str)
        self.stdout.write(secret)
