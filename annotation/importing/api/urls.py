from django.urls import path

from annotation.importing.api import demo, imports, manuscript_tables, pictures, stand_ins, undoing

urlpatterns = [
    path("members/restored/", stand_ins.StandInsView.as_view(), name="stand-ins"),
    path("members/<int:person>/account/", stand_ins.StandInAccountView.as_view(), name="stand-in-account"),
    path("imports/", imports.ImportsView.as_view(), name="imports"),
    path("imports/<int:import_id>/", undoing.ImportView.as_view(), name="import"),
    path("imports/<int:import_id>/exclude/", undoing.ExcludeImportView.as_view(), name="exclude-import"),
    path("imports/<int:import_id>/replace/", undoing.ReplaceAllView.as_view(), name="replace-documents"),
    path("documents/<int:document_id>/", undoing.DocumentView.as_view(), name="document"),
    path(
        "documents/<int:document_id>/exclude/", undoing.ExcludeDocumentView.as_view(), name="exclude-document"
    ),
    path("corrections/", undoing.CorrectionsView.as_view(), name="corrections"),
    path(
        "documents/<int:document_id>/corrections/<int:correction_id>/",
        undoing.CorrectionView.as_view(),
        name="correction",
    ),
    path("pictures/read/", pictures.ReadPicturesView.as_view(), name="read-pictures"),
    path("labels/", imports.ImportLabelsView.as_view(), name="import-labels"),
    path(
        "manuscripts/<int:document>/tables/",
        manuscript_tables.ManuscriptTablesView.as_view(),
        name="manuscript-tables",
    ),
]
outside_projects = [
    path("demo/", demo.DemoView.as_view(), name="demo"),
]
