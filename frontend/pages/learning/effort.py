from annotation.common.queries.jobs import recent_jobs
from annotation.learning.api.serializers import HowManySerializer
from annotation.learning.queries import effort
from annotation.learning.queries.candidates import Outlook
from annotation.learning.queries.label_errors import likely_errors
from annotation.learning.queries.lots import lot_reports
from annotation.learning.queries.pool import learning_of
from annotation.models.learning import Acceptance, Learning
from annotation.models.projects import Member, Project, Role
from annotation.worker.dispatching import LEARN
from frontend import charts
from frontend.pages.labelling.harmonizing import piles
from frontend.routing import Context, Nav, page

Policy = Project.Policy
EXPLANATIONS = {
    Policy.TWO_GROUPS: "The paper's process. The model only suggests, and orders the queue.",
    Policy.SECOND_ANNOTATOR: "One expert labels unassisted; a second if the model disagrees or is unsure.",
    Policy.BOUNDED: "One expert where the model agrees, none where it is sure; an audit certifies both.",
}
LIMITS, CONFIDENCES = {0.01, 0.02, 0.03, 0.05, 0.1}, {0.9, 0.95, 0.99}


def _policy_row(policy: Project.Policy, outlook: Outlook | None) -> Context:
    row: Context = {"value": policy.value, "name": policy.label, "text": EXPLANATIONS[policy]}
    if outlook and outlook.unlabelled:
        decisions = outlook.decisions[policy]
        saved = 1 - decisions / outlook.decisions[Policy.TWO_GROUPS]
        row |= {"decisions": decisions, "each": decisions / outlook.unlabelled, "saved": saved}
    return row


@page(
    "effort/",
    Role.MANAGER,
    "learning/effort.html",
    Nav("Results", 50, "Effort", inside="models"),
    name="effort",
)
def overview(member: Member) -> Context:
    choices, outlook = effort.choices_of(member.project), effort.outlook_for(member)
    curve, lots = effort.learning_curve(member), lot_reports(member)
    points = [charts.Point(point.labels, point.micro_f1, point.low, point.high) for point in curve.points]
    jobs = (job for kind in (LEARN, "review") for job in recent_jobs(member, kind, 1))
    return {
        "choices": choices,
        "seen": effort.seen_of_policy(member.project, choices),
        "spent": effort.spent(member),
        "outlook": outlook,
        "policies": [_policy_row(policy, outlook) for policy in Policy],
        "strategies": Learning.Strategy.choices,
        "limits": [(value, f"{100 * value:g}%") for value in sorted(LIMITS | {choices.error_limit})],
        "confidences": [(value, f"{100 * value:g}%") for value in sorted(CONFIDENCES | {choices.confidence})],
        "lots": lots,
        "auditing": any(lot.state == Acceptance.State.AUDITING for lot in lots),
        "audits_open": any(lot.waiting for lot in lots),
        "audit_wanted": learning_of(member.project).audit_wanted,
        "curve": curve,
        "chart": charts.lines(
            "Learning curve", {"micro-F1": points}, "Gold trained on", show=charts.percentage
        ),
        "anchoring": effort.anchoring_in(member),
        "failures": [job for job in jobs if job.state == "failed"],
        "relearning": member.project.stale,
    }


@page(
    "label-errors/",
    Role.HARMONIZER,
    "learning/label_errors.html",
    Nav("Work", 40, "Likely errors", inside="harmonize"),
    query=HowManySerializer,
)
def label_errors(member: Member, query: dict[str, int]) -> Context:
    return {
        "errors": likely_errors(member, query["limit"]),
        "reviewed": learning_of(member.project).reviewed,
        "piles": piles(member),
    }
