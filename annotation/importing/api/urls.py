from django.urls import path

from annotation.importing.api import demo, imports, manuscript_tables, stand_ins

urlpatterns = [
    path("members/restored/", stand_ins.StandInsView.as_view(), name="stand-ins"),
    path("members/<int:person>/account/", stand_ins.StandInAccountView.as_view(), name="stand-in-account"),
    path("imports/", imports.ImportsView.as_view(), name="imports"),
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
