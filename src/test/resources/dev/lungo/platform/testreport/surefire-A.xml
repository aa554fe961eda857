<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" version="3.0.2" name="ATest" time="0.074" tests="2" errors="0" skipped="1" failures="0" flakes="0">
  <properties>
  </properties>
  <testcase name="a" classname="ATest" time="0.036"/>
  <testcase name="d" classname="ATest" time="0.0">
    <skipped message="void ATest.d() is @Disabled"/>
  </testcase>
</testsuite>