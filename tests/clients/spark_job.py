"""A Spark MLlib job whose time goes into gemm: a multinomial regression and a perceptron."""

import numpy as np
from pyspark.ml.classification import LogisticRegression, MultilayerPerceptronClassifier
from pyspark.ml.linalg import Vectors
from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
random = np.random.default_rng(1)
rows = [(float(i % 3), Vectors.dense(random.normal(size=40) + i % 3 / 4)) for i in range(600)]
data = spark.createDataFrame(rows, ["label", "features"])

regression = LogisticRegression(maxIter=5, regParam=0.1).fit(data)
print(f"regression {np.linalg.norm(regression.coefficientMatrix.toArray()):.7g}")
perceptron = MultilayerPerceptronClassifier(layers=[40, 16, 3], maxIter=5, seed=1).fit(data)
print(f"perceptron {np.linalg.norm(perceptron.weights.toArray()):.7g}")
spark.stop()
