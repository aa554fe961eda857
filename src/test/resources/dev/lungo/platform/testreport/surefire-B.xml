<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" version="3.0.2" name="BTest" time="0.103" tests="2" errors="0" skipped="0" failures="1" flakes="0">
  <properties>
  </properties>
  <testcase name="b" classname="BTest" time="0.043"/>
  <testcase name="c" classname="BTest" time="0.013">
    <failure message="no" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: no
	at BTest.c(BTest.java:1)
]]></failure>
  </testcase>
</testsuite>