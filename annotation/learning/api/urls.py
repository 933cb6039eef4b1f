from django.urls import path

from annotation.learning.api import effort, versions

urlpatterns = [
    path("effort/", effort.EffortView.as_view(), name="effort"),
    path("effort/curve/", effort.LearningCurveView.as_view(), name="learning-curve"),
    path("effort/anchoring/", effort.AnchoringView.as_view(), name="anchoring"),
    path("effort/audits/", effort.AuditsView.as_view(), name="audits"),
    path("effort/audits/<int:lot>/revoke/", effort.RevokeAuditView.as_view(), name="revoke-audit"),
    path("label-errors/", effort.LabelErrorsView.as_view(), name="label-errors"),
    path("label-errors/<int:item>/keep/", effort.KeepGoldView.as_view(), name="keep-gold"),
    path("models/", versions.ModelsView.as_view(), name="models"),
    path("predictions/", versions.PredictionsView.as_view(), name="predictions"),
    path("models/scores/", versions.ModelScoresView.as_view(), name="model-scores"),
    path("models/<int:number>/promotion/", versions.ModelPromotionView.as_view(), name="model-promotion"),
    path("models/rollback/", versions.ModelRollbackView.as_view(), name="model-rollback"),
    path("models/<int:number>/", versions.ModelView.as_view(), name="model"),
    path("models/<int:number>/file/", versions.ModelFileView.as_view(), name="model-file"),
]
