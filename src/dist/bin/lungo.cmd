@echo off
rem Runs lungo on Windows. Commands run in PowerShell, without a sandbox, so they ask first.
setlocal
set "LUNGO_EXE=java"
if defined JAVA_HOME set "LUNGO_EXE=%JAVA_HOME%\bin\java.exe"
if defined LUNGO_JAVA set "LUNGO_EXE=%LUNGO_JAVA%"
"%LUNGO_EXE%" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xmx2g -Dfile.encoding=UTF-8 %LUNGO_JAVA_OPTS% -jar "%~dp0..\lib\lungo.jar" %*
exit /b %ERRORLEVEL%
