# Written by `make conda.yaml` from constraints.txt.
name: rarelab
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - cachetools==7.3.6
      - catboost==1.2.10
      - click==8.5.1
      - filelock==4.7.0
      - imbalanced-learn==0.14.2
      - jinja2==3.1.6
      - joblib==1.6.0
      - liac-arff==2.5.0
      - lightgbm==4.7.0
      - matplotlib==3.11.2
      - mlflow==3.18.2
      - numpy==2.4.6
      - openpyxl==3.1.5
      - optuna==5.1.0
      - pandas==3.1.2
      - psutil==7.2.2
      - pyarrow==26.0.1
      - pydantic==2.14.4
      - python-dateutil==4.0.0
      - pyyaml==6.0.5
      - rich==15.0.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - sqlalchemy==2.1.10
      - threadpoolctl==3.8.0
      - xgboost==3.2.0
      - xlrd==2.0.2
