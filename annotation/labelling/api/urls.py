from django.urls import path

from annotation.labelling.api import content, harmonizing, labelling, own_work

urlpatterns = [
    path("items/<int:item_id>/", content.ItemView.as_view(), name="item"),
    path("items/<int:item_id>/content/", content.ItemContentView.as_view(), name="item-content"),
    path("items/<int:item_id>/context/", content.ItemContextView.as_view(), name="item-context"),
    path("items/<int:item_id>/series/", labelling.SeriesView.as_view(), name="item-series"),
    path("documents/<int:document_id>/text/", content.DocumentTextView.as_view(), name="document-text"),
    path("guidelines/", content.GuidelinesView.as_view(), name="guidelines"),
    path("gold/", harmonizing.GoldView.as_view(), name="gold"),
    path("gold/undo/", harmonizing.UndoView.as_view(), name="gold-undo"),
    path("gold/runs/", harmonizing.GoldRunsView.as_view(), name="gold-runs"),
    path("disagreements/", harmonizing.DisagreementsView.as_view(), name="disagreements"),
    path("spot-checks/", harmonizing.SpotChecksView.as_view(), name="spot-checks"),
    path("spot-checks/overturned/", harmonizing.OverturnedView.as_view(), name="overturned"),
    path("flags/", harmonizing.FlagsView.as_view(), name="flags"),
    path("decisions/", harmonizing.DecisionsView.as_view(), name="decisions"),
    path("next/", labelling.NextView.as_view(), name="next"),
    path("leases/", labelling.LeasesView.as_view(), name="own-leases"),
    path("annotations/", labelling.AnnotationsView.as_view(), name="annotations"),
    path("skips/", labelling.SkipsView.as_view(), name="skips"),
    path("history/", own_work.HistoryView.as_view(), name="history"),
    path("history/final/", own_work.FinalAnswersView.as_view(), name="final-answers"),
    path("history/progress/", own_work.OwnProgressView.as_view(), name="own-progress"),
    path("history/decisions/", own_work.GroupDecisionsView.as_view(), name="group-decisions"),
]
