apiVersion: v2
name: wonjang
description: The two services of Wonjang, with a Deployment for each role. See docs/operate/deploying.md.
version: 0.1.0
appVersion: dev
kubeVersion: ">=1.31.0-0"
