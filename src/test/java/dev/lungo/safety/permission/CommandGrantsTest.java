package dev.lungo.safety.permission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.platform.syntax.Parsers;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an answer of "always" to one command covers. */
class CommandGrantsTest {
  private static Parsers parsers;
  private JudgeFixture judge;

  @BeforeAll
  static void loadParser(@TempDir Path cache) {
    parsers = new Parsers(cache);
  }

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    judge = new JudgeFixture(temporary, parsers);
    judge.mode = Mode.ASK;
  }

  private Grant grant(String command) throws InterruptedException {
    return judge.concerns(command).stream()
        .filter(
            concern ->
                concern.reason().contains("not known") || judge.reach != Effect.Reach.SANDBOX)
        .findFirst()
        .orElseThrow()
        .grant();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mvn -q test -Dtest=A            | mvn test                              | true
          mvn test                        | mvn -B -pl core -am -T 1C test -o     | true
          mvn test                        | CI=1 mvn test -Dtest="A#b, C"         | true
          mvn clean test                  | mvn -f a/pom.xml test clean           | true
          mvn clean test                  | mvn test                              | true
          ./gradlew test --tests A        | ./gradlew --offline test -x lint      | true
          make -j 4 check                 | make check V=1                        | true
          npm test                        | npm --silent -w web test -- --bail    | true
          npm run build                   | npm -s run build --if-present         | true
          cargo test parser               | cargo -q test --all lexer             | true
          git commit -m one               | git -C src commit --amend             | true
          python3 -m pytest a.py          | python3 -m pytest -x b.py             | true
          ./check.sh a                    | ./check.sh a                          | true
          mvn test                        | cd src; mvn test -DargLine=-Xmx1g     | true
          mvn -s /etc/s.xml test          | mvn test -q -s /etc/s.xml             | true
          git commit -m one               | git commit -am "see /a and $(date)"   | true
          uv run python -m pytest a       | uv run python -m pytest -x            | true
          npm test                        | npm --loglevel=silent test            | true
          mvn test                        | mvn -s /etc/s.xml test                | false
          mvn -s /etc/s.xml test          | mvn -f /etc/s.xml test                | false
          mvn test                        | mvn -f../other/pom.xml test           | false
          mvn test                        | mvn test -DargLine=-javaagent:/tmp/a  | false
          mvn test                        | mvn test -Dexec.executable=sh         | false
          mvn test                        | mvn test exec:exec                    | false
          mvn test                        | mvn test -Dtest=$NAME                 | false
          mvn test                        | cd /usr && mvn test                   | false
          make check                      | make check CC="rm a;"                 | false
          npm test                        | npm test --script-shell=python3       | false
          npm install                     | npm install -g left-pad               | false
          npx tsc                         | npx --package=other tsc               | false
          go test                         | go test -exec other                   | false
          git push origin                 | git push https://other.test/a         | false
          git commit -m one               | git -C ../other commit                | false
          uv run python a.py              | uv run python b.py                    | false
          ./check.sh a                    | cd /usr && ./check.sh a               | false
          python3 -c "$CODE"              | python3 -c "$CODE"                    | false
          mvn test                        | mvn test deploy                       | false
          mvn test                        | mvn -Dtest deploy                     | false
          mvn test                        | mvn -P test deploy                    | false
          mvn test                        | mvn test $GOAL                        | false
          mvn test                        | ./mvn test                            | false
          mvn test                        | MAVEN_OPTS=-javaagent:x mvn test      | false
          mvn -v                          | mvn test                              | false
          npm test                        | npm --tag test install                | false
          npm run build                   | npm run deploy                        | false
          gh repo view                    | gh repo archive                       | false
          uv tool run ruff                | uv tool run twine                     | false
          git commit -m one               | git -c core.editor=x commit           | false
          ./check.sh a                    | ./check.sh b                          | false
          echo one > b.txt; python3 -     | python3 -                             | false
          python3 x.py <<< one            | python3 x.py <<< two                  | false
          """)
  void coversTheSameJobAndNoOther(String answered, String next, boolean covered) throws Exception {
    assertThat(grant(answered).covers(grant(next))).isEqualTo(covered);
  }

  @Test
  void givesNoMoreAccessThanWasShown() throws Exception {
    Grant confined = grant("mvn -q test");
    judge.reach = Effect.Reach.HOST;
    Grant outside = grant("mvn -q test");

    assertThat(confined.covers(outside)).isFalse();
    assertThat(outside.covers(confined)).isTrue();
    assertThat(outside.label()).isEqualTo("`mvn test` with any options, outside the sandbox");
  }

  @ParameterizedTest
  @CsvSource({"mvn test -q", "mvn -q test", "npm -s run build", "CI=1 cargo test", "make a  b"})
  void theRuleThatARefusalNamesAllowsTheCommand(String command) throws Exception {
    String flag = judge.concerns(command).get(0).flag();
    judge.with(PermissionRule.Kind.ALLOW, flag.substring("--allow '".length(), flag.length() - 1));

    assertThat(judge.verdict(command)).isEqualTo("go");
  }

  @Test
  void aDollarThatStartsNoExpansionIsNoReasonToAsk() throws Exception {
    judge.mode = Mode.AUTO;
    judge.expect(
        "go",
        """
        sed -i s/^3$/three/ a.txt
        sed -i -e s/^3$/three/ -e s@a$@b@ a.txt
        sed -i s#^3$#three# a.txt
        sed -i "s/^3$/three/" a.txt
        sed -i "s|^3$|three|" a.txt
        sed -i s/$/x/ a.txt
        sed -i /^$/d a.txt
        grep ^3$ a.txt
        grep -c "^3$" a.txt | wc -l
        echo 5$ && echo $""");
  }
}
