from django.urls import path

from annotation.correcting.api import correcting

urlpatterns = [
    path("items/<int:item_id>/cells/", correcting.CellsView.as_view(), name="cells"),
    path(
        "items/<int:item_id>/cells/<int:revision_id>/",
        correcting.EarlierCellsView.as_view(),
        name="earlier-cells",
    ),
    path("documents/<int:document_id>/pages/", correcting.PdfPagesView.as_view(), name="pdf-pages"),
    path("documents/<int:document_id>/tables/", correcting.MarkedTablesView.as_view(), name="marked-tables"),
]
