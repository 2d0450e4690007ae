"""Classifiers, imported only when they are used."""

CLASSIFIERS = {
    "svm": ("voicevote.classifiers.linear", "svm"),
    "ridge": ("voicevote.classifiers.linear", "ridge"),
    "mlp": ("voicevote.classifiers.mlp", "mlp"),
    "xgboost": ("voicevote.classifiers.xgboost", "boosted_trees"),
}
PENALISED = ("svm", "ridge")  # those that take the setting `c`
