from django.urls import path

from annotation.managing.api import batches, bulk, groups, members, projects, schemes, tokens, trainees

urlpatterns = [
    path("batches/", batches.BatchesView.as_view(), name="batches"),
    path("batches/<int:batch>/", batches.BatchView.as_view(), name="batch"),
    path("items/bulk/", bulk.BulkView.as_view(), name="bulk"),
    path("groups/", groups.GroupsView.as_view(), name="groups"),
    path("groups/<int:group>/", groups.GroupView.as_view(), name="group"),
    path("members/", members.MembersView.as_view(), name="members"),
    path("members/<int:person>/", members.MemberView.as_view(), name="member"),
    path("members/<int:person>/link/", members.MemberLinkView.as_view(), name="member-link"),
    path("members/<int:person>/leases/", members.MemberLeasesView.as_view(), name="member-leases"),
    path(
        "members/<int:person>/withdrawal/", members.MemberWithdrawalView.as_view(), name="member-withdrawal"
    ),
    path("dashboard/", projects.DashboardView.as_view(), name="dashboard"),
    path("log/", projects.LogView.as_view(), name="log"),
    path("settings/", projects.SettingsView.as_view(), name="settings"),
    path("archived/", projects.ArchivedView.as_view(), name="archived"),
    path("scheme/", schemes.SchemeView.as_view(), name="scheme"),
    path("scheme/labels/", schemes.SchemeLabelsView.as_view(), name="scheme-labels"),
    path("scheme/labels/<int:label>/", schemes.SchemeLabelView.as_view(), name="scheme-label"),
    path("scheme/labels/<int:label>/merge/", schemes.MergeLabelView.as_view(), name="merge-label"),
    path("scheme/exclusive/<int:index>/", schemes.ExclusiveSetView.as_view(), name="exclusive-set"),
    path("scheme/versions/", schemes.SchemeVersionsView.as_view(), name="scheme-versions"),
    path("scheme/file/", schemes.SchemeFileView.as_view(), name="scheme-file"),
    path("training/", trainees.TrainingView.as_view(), name="training"),
    path("training/exercises/<int:item>/", trainees.ExerciseView.as_view(), name="exercise"),
    path("training/next/", trainees.NextExerciseView.as_view(), name="next-exercise"),
    path("training/answers/", trainees.ExerciseAnswersView.as_view(), name="exercise-answers"),
    path("members/<int:person>/training/", trainees.MemberTrainingView.as_view(), name="member-training"),
]
outside_projects = [
    path("projects/", projects.ProjectsView.as_view(), name="projects"),
    path("memberships/", projects.MembershipsView.as_view(), name="memberships"),
    path("tokens/", tokens.TokensView.as_view(), name="tokens"),
    path("tokens/<int:token>/", tokens.TokenView.as_view(), name="token"),
]
