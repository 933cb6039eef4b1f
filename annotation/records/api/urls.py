from django.urls import path

from annotation.records.api import records

urlpatterns = [
    path("records/", records.RecordsView.as_view(), name="records"),
    path("records/<int:item_id>/", records.RecordSeriesView.as_view(), name="record-series"),
    path(
        "documents/<int:document_id>/records/", records.DocumentRecordsView.as_view(), name="document-records"
    ),
]
