from django.urls import path

from annotation.reports.api import agreement, browsing, comparisons, documents, statistics

urlpatterns = [
    path("agreement/", agreement.AgreementView.as_view(), name="agreement"),
    path("agreement/annotators/", agreement.AnnotatorAgreementView.as_view(), name="annotator-agreement"),
    path("agreement/trend/", agreement.AgreementTrendView.as_view(), name="agreement-trend"),
    path("agreement/confused/", agreement.ConfusedItemsView.as_view(), name="confused-items"),
    path("agreement/download/", agreement.AgreementDownloadView.as_view(), name="agreement-download"),
    path("documents/", documents.DocumentsView.as_view(), name="documents"),
    path("documents/download/", documents.DocumentListDownloadView.as_view(), name="documents-download"),
    path(
        "documents/<int:document_id>/series/", documents.DocumentSeriesView.as_view(), name="document-series"
    ),
    path("items/", browsing.ItemsView.as_view(), name="items"),
    path("items/count/", browsing.ItemCountView.as_view(), name="item-count"),
    path("compare/", comparisons.ComparisonsView.as_view(), name="comparisons"),
    path("compare/<int:comparison>/", comparisons.ComparisonView.as_view(), name="comparison"),
    path("statistics/", statistics.StatisticsView.as_view(), name="statistics"),
    path("statistics/tokens/", statistics.CountTokensView.as_view(), name="count-tokens"),
    path("statistics/download/", statistics.StatisticsDownloadView.as_view(), name="statistics-download"),
]
