<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="ATest" tests="2" skipped="1" failures="0" errors="0" timestamp="2027-01-02T14:28:57.932Z" hostname="host" time="0.065">
  <properties/>
  <testcase name="a()" classname="ATest" time="0.026"/>
  <testcase name="d()" classname="ATest" time="0.004">
    <skipped/>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
