package dev.lungo.builtin.compiler;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lungo.platform.syntax.Parsers;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each sample is a file's name, a space and its text. */
class SyntaxCheckTest {
  private static SyntaxCheck check;

  @BeforeAll
  static void start(@TempDir Path cache) {
    check = new SyntaxCheck(new Parsers(cache));
  }

  private static List<String> errors(String sample) throws IOException {
    String[] parts = sample.split(" ", 2);
    return check.newErrors("/p/" + parts[0], "", parts[1] + "\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.py def f():\n    a = 1\n      b = 2",
        "a.py if a:\n    b\n  c",
        "a.py x = 1\ndef f():  # why\nreturn 1",
        "a.py if a:\n\tb\n        c",
        "a.py x = 1\n\nif x:",
        "tool #!/usr/bin/env python3\nx = 1\n y = 2",
        "a.py x = f\"{d[\"(\"]}\"\ny = 1\n  z = 2",
        "a.py def f():\n    x = (a +\n  b c d)",
        "a.json {\n\"a\": 1,\n}",
        "package.json {\n\"a\": 1\n// why\n}",
        "tsconfig.json {\n\"a\": 1\n\"b\": 2}",
        "a.jsonl {}\n{}\n{\"a\"}",
        "a.yml a:\n  b: 1\n c: 2",
        "a.yml a: ${{ x }}\nb: \"{{ y }}\"\nc: d: e",
        "a.yaml a: 1\nb: 2\na: 3",
        "a.yaml a:\n  b: 1\n\tc: 2",
        "a.xml <a>\n<b>\n</a>",
        "a.svg <a>\n\nR&D</a>",
        "a.toml [a]\nb = 1\nc = word",
        "a.toml a = {\n b = 1, }\nc = = 2",
        "a.tsx const a = 1;\n\nconst A = () => <p>R & D {a &}</p>;",
        "a.rs unsafe extern \"C\" {\n safe fn a();\n safe fn b(x: , ;\n}"
      })
  void findsAnErrorInTheThirdLine(String sample) throws IOException {
    assertThat(errors(sample)).first().asString().startsWith("line 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.py s = '''\n  a:\n'''\nd = {1:\n      2}\nif s: pass\nx = 1 + \\\n    2\n   # c:\nf'{d[\"a\"]:>3}'",
        "tsconfig.app.json {/* a */ \"b\": [1,],}",
        ".tool/tasks.json {\n// a\n}",
        "log.json {\"a\": 1}\n{\"a\": 2}",
        "a.json {\"a\": {{ value }}}",
        "a.yaml {{- if .Values.a }}\na: {{ .Values.b | quote }}\n{{- end }}",
        "a.yml a: {url: http://b/c?d}",
        "a.yml version: @project.version@",
        "a.yml a: !Ref b\nc: !!python/name:x.y ''\nd: &d {e: \"\\/\"}\nf:\t1\n<<: *d\n---\na: 2",
        "a.xml <!DOCTYPE a SYSTEM \"missing.dtd\"><a>&nbsp;<x:y/></a>",
        "a.toml a = { # c\n  b = \"}\",\n  c = [\n1],\n}",
        "a.toml a = 07:32\nb = 1979-05-27T07:32-07:00\nc = \"\\e\\x1b\"",
        "a.rs fn f() { S { a, .. } = d; g::<{ 1 + 2 }, -1>(); }\nfn h() where fn(): Copy {}",
        "a.ts const as = [1];\nlet satisfies = 2\nfoo()\nas.map(f)\nsatisfies = 3",
        "a.sh case $a in @(a|b)) :;; esac",
        "a.sh #!/bin/zsh\nfor a (b c) echo $a",
        "a.tsx const A = () => <a href=\"?a&b\">Terms & Conditions {a && b}</a>;",
        "a.jsx const A = () => <p>R&D</p>;",
        "a.ts export { b } from './b.json' with { type: 'json' };\nsql<{ a: 1 }[]>`x`;",
        "a.ts type A<T> = T extends `${infer U extends number}` ? U : never;",
        "a.js // @flow\nfunction f(x: number) {}",
        "a.rs unsafe extern \"C\" { pub safe fn a(); pub unsafe static B: u8; }",
        "a.rs fn f() { g(&raw, &raw const x, '~'); let S { #[cfg(a)] b } = try!(s); }",
        "a.py def f():\n    return (a.\n  b) + (1 +\n2)",
        "a.py if f\"{d[\"#\"]} {{\":\n    x = f'{x:#x}'\ny = 1",
        "a.py {% if a %}\n  import b\n{% endif %}",
        "a.py from {{ project.slug }}.users import User",
        "{{name}}/a.js const {{name}}Store = 1;",
        "a.yaml %TAG !u! tag:unity3d.com,2011:\n--- !u!4 &2 stripped\nb: 1",
        "a.yml a: [::1, :x]\nb: &a.b/c 1\nc: *a.b/c",
        "a.ts abstract class B { abstract override readonly x?: number; static accessor y = 1 }",
        "a.ts interface A<\n  in out T,\n  out U,\n> {\n  abstract: boolean\n  <V>(any: V): void\n}",
        "a.ts for (using x of unique) {}\ntype B = keyof readonly string[];",
        "a.jsx const A = () => <label class=\"a\" for=\"b\" />;",
        "a.rs fn f(a: Box<dyn 'static + Send>) where (): B { let x = str![[\"a\"]]; }",
        "a.go package a\nvar b = new(1 + 2)",
        "A.java class A { void f(String @Nullable ... a) {} }"
      })
  void validTextRaisesNoAlarm(String sample) throws IOException {
    assertThat(errors(sample)).isEmpty();
  }

  @Test
  void aBraceTooManyIsFoundThoughAnotherStandsInQuotes() throws IOException {
    String before = "char open = '{';\nint f() { return 1; }\n";

    assertThat(check.newErrors("/p/a.c", before, before + "}\n"))
        .first()
        .asString()
        .startsWith("line 3");
    assertThat(check.newErrors("/p/a.c", before, before + "char close = '}';\n")).isEmpty();
  }

  @Test
  void bashChecksAScriptAndRunsNothing(@TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    assumeTrue(project.sh("/bin/bash -c 'echo $BASH_VERSINFO'").charAt(0) > '3');
    String script = "touch " + project.root.resolve("ran") + "\nif a; then b\ndone\n";
    assertThat(project.play(call("write_file", "path", "a.sh", "content", script)).lastToolResult())
        .endsWith("line 3: syntax error near unexpected token `done'");
    assertThat(project.root.resolve("ran")).doesNotExist();
  }

  @Test
  void whatTheFileHadBeforeIsNotReported() throws IOException {
    assertThat(check.newErrors("/a.yml", "a: b: c\n", "x: 1\na: b: c\n")).isEmpty();
    assertThat(check.newErrors("/a.json", "[1 // a\n]", "[2, // b\n3]")).isEmpty();
    assertThat(check.newErrors("/a.json", "[1 // a\n]", "[2 // b\n3]")).hasSize(1);
  }
}
