"""The peer: the same plot made with st.slider and st.plotly_chart, in the usual way."""

import os

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from scipy.stats import multivariate_normal


@st.cache_data
def read_people() -> pd.DataFrame:
    return pd.read_csv(os.environ["PEOPLE_CSV"])


people = read_people()
prior = st.slider("Class prior", 0.005, 0.995, 0.5, 0.005)

x = np.linspace(people["height"].min(), people["height"].max(), 100)
y = np.linspace(people["weight"].min(), people["weight"].max(), 100)
grid = np.dstack(np.meshgrid(x, y))
figure = go.Figure()
joint = []
for (name, rows), share in zip(people.groupby("class"), (prior, 1 - prior), strict=True):
    values = rows[["height", "weight"]].to_numpy()
    joint.append(share * multivariate_normal(values.mean(axis=0), np.cov(values.T)).pdf(grid))
    figure.add_scatter(x=values[:, 0], y=values[:, 1], mode="markers", name=name)
figure.add_contour(x=x, y=y, z=joint[0] / (joint[0] + joint[1]), opacity=0.4, showscale=False)
st.plotly_chart(figure)
