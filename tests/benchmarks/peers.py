"""The exact peers, each given its input in the form that it is quickest with.

As a script: read a CSV with pandas and grow 8 levels with the named peer.
"""

import sys

import numpy as np
import pandas as pd


def scikit_learn(table, levels):
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    # Codes as numbers flatter it: one column for each category would be slower.
    columns = [
        cells.cat.codes if cells.dtype == "category" else cells for name, cells in table.items() if name != "weight"
    ]
    numbers, labels = np.asfortranarray(np.column_stack(columns[:-1]), np.float32), columns[-1].to_numpy()
    model = DecisionTreeRegressor() if labels.dtype == float else DecisionTreeClassifier(criterion="entropy")
    return lambda: model.set_params(max_depth=levels, random_state=0).fit(numbers, labels, table.get("weight"))


def ydf_cart(table, levels):
    import ydf

    categories = [name for name, cells in table.items() if cells.dtype == "category"]
    columns = {
        name: cells.cat.codes.to_numpy(np.int32) if name in categories else cells.to_numpy(np.float32)
        for name, cells in table.items()
    }
    kinds = [
        ydf.Column(name, ydf.Semantic.CATEGORICAL, min_vocab_frequency=1) for name in categories if name != "label"
    ]
    depth = levels + 1 if levels else 1_000
    learner = ydf.CartLearner(
        "label",
        task=ydf.Task.CLASSIFICATION if "label" in categories else ydf.Task.REGRESSION,
        weights="weight" if "weight" in table else None,
        features=kinds,
        include_all_columns=True,
        validation_ratio=0.0,
        min_examples=1,
        max_depth=depth,
    )
    return lambda: learner.train(columns, verbose=0)


PEERS = {"sklearn": scikit_learn, "ydf": ydf_cart}

if __name__ == "__main__":
    read = pd.read_csv(sys.argv[2])
    PEERS[sys.argv[1]](
        read.astype({name: "category" for name, cells in read.items() if cells.dtype.kind not in "fi"}), 8
    )()
