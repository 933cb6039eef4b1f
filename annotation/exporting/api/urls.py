from django.urls import path

from annotation.exporting.api import exports

urlpatterns = [
    path("export/scope/", exports.ExportScopeView.as_view(), name="export-scope"),
    path("export/", exports.StreamExportView.as_view(), name="stream-export"),
    path("exports/", exports.ExportsView.as_view(), name="exports"),
    path("exports/<int:job>/", exports.ExportFileView.as_view(), name="export-file"),
    path(
        "documents/<int:document_id>/download/",
        exports.DocumentDownloadView.as_view(),
        name="document-download",
    ),
    path("items/<int:item_id>/download/", exports.ItemDownloadView.as_view(), name="item-download"),
    path("releases/", exports.ReleasesView.as_view(), name="releases"),
]
