#!/bin/sh
set -eu
cd "$(dirname "$0")"
classes=$(mktemp -d)
trap 'rm -rf "$classes"' EXIT
"${JAVA_HOME:+$JAVA_HOME/bin/}javac" -d "$classes" Cart.java CartTest.java
"${JAVA_HOME:+$JAVA_HOME/bin/}java" -cp "$classes" CartTest
