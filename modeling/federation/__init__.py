"""The federated methods: the family of models that each trains, and its class.

`training: federated` takes the first method listed for the model's family.
"""

METHODS = {
    "fedavg": ("network", "modeling.federation.averaging:FedAvg"),
    "fedprox": ("network", "modeling.federation.averaging:FedProx"),
    "boosting": ("boosted trees", "modeling.federation.boosting.method:Boosting"),
    "bagging": ("boosted trees", "modeling.federation.bagging:Bagging"),
    "paper_bagging": ("boosted trees", "modeling.federation.bagging:PaperBagging"),
}
