<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="BTest" tests="2" skipped="0" failures="1" errors="0" timestamp="2027-01-02T14:28:58.003Z" hostname="host" time="0.027">
  <properties/>
  <testcase name="b()" classname="BTest" time="0.001"/>
  <testcase name="c()" classname="BTest" time="0.021">
    <failure message="org.opentest4j.AssertionFailedError: no" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: no
	at BTest.c(BTest.java:1)
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
