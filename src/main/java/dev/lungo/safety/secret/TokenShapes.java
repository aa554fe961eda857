package dev.lungo.safety.secret;

import static dev.lungo.safety.secret.Regexes.matches;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;

/** Finds the tokens that their issuers mark with a prefix, wherever they stand. */
final class TokenShapes {
  /** Each line has a name, the prefixes, and a pattern for the rest of the token. */
  private static final String TABLE =
      """
      aws-key AKIA,ASIA,ABIA,ACCA [A-Z0-9]{16}
      aws-key ABSK [A-Za-z0-9+/]{100,300}={0,2}
      github-token ghp_,gho_,ghu_,ghs_,ghr_,github_pat_ \\w{30,255}
      gitlab-token glpat-,gldt-,glrt-,glptt-,glcbt-,gloas-,glsoat-,glagent- [\\w-]{20,300}(\\.\\w{2,9}){0,2}
      slack-token xoxb-,xoxp-,xoxa-,xoxr-,xoxs-,xoxe-,xoxc-,xapp- [\\w-]{20,300}
      stripe-key sk_live_,sk_test_,rk_live_,rk_test_,whsec_ [A-Za-z0-9+/]{16,250}
      api-key sk- [\\w-]{0,24}[A-Za-z0-9]{16}[\\w-]{4,250}
      api-key sk-ant-,sk-proj-,sk-svcacct-,sk-admin- [\\w-]{32,250}
      api-key gsk_,xai-,pplx-,r8_,nvapi-,tvly-,lsv2_,pcsk_,csk- [\\w-]{30,200}
      google-key AIza [\\w-]{35}
      google-token GOCSPX-,ya29. [\\w-]{24,2000}
      huggingface-token hf_,api_org_ [A-Za-z0-9]{30,40}
      registry-token npm_,rubygems_,CLOJARS_,AKCp [A-Za-z0-9]{36,80}
      registry-token pypi-AgE,dckr_pat_,dckr_oat_ [\\w-]{24,1000}
      sendgrid-key SG. [\\w-]{16,32}\\.[\\w-]{16,64}
      mail-key xkeysib-,key- [a-f0-9]{32,64}(-\\w{16})?
      twilio-key SK [a-f0-9]{32}
      shopify-token shpat_,shpca_,shppa_,shpss_ [A-Za-z0-9]{32}
      square-token sq0atp-,sq0csp- [\\w-]{22,60}
      digitalocean-token dop_v1_,doo_v1_,dor_v1_ [A-Za-z0-9]{64}
      databricks-token dapi [a-f0-9]{32}(-\\d)?
      vault-token hvs.,hvb. [\\w-]{24,300}
      grafana-token glc_,glsa_ [\\w+/]{32,400}={0,2}
      sentry-token sntrys_,sntryu_ [\\w+/=]{40,400}
      age-key AGE-SECRET-KEY-1 [A-Z0-9]{58}
      telegram-token AA (?<=\\d{6}:AA)[\\w-]{32,34}
      token dp.pt.,dp.st.,lin_api_,ntn_,PMAK-,pul-,pnu_,HRKU-,fo1_,sbp_,sb_secret_,tskey-,figd_ [\\w-]{32,200}
      token pscale_tkn_,pscale_pw_,ATATT3,NRAK-,sgp_,ops_eyJ,sha256~ [\\w=-]{27,2000}
      jwt eyJ [\\w-]{10,600}+\\.eyJ[\\w-]{10,8000}+\\.[\\w-]{16,2000}
      """;

  private static final List<Shape> SHAPES = new ArrayList<>();

  /** The first two characters of every prefix, which rule out nearly every word. */
  private static final boolean[] OPENINGS = new boolean[1 << 14];

  static {
    for (String line : TABLE.strip().split("\n", -1)) {
      String[] columns = line.split(" ", 3);
      String rest = columns[2] + "(?![A-Za-z0-9])";
      for (String prefix : columns[1].split(",", -1)) {
        SHAPES.add(new Shape(columns[0], prefix, rest));
        OPENINGS[opening(prefix.charAt(0), prefix.charAt(1))] = true;
      }
    }
  }

  private TokenShapes() {}

  /** {@code rest} is compiled on first use, since most runs meet no token. */
  private record Shape(String name, String prefix, String rest) {}

  static void find(String text, List<SecretSpan> found) {
    char[] letters = text.toCharArray();
    for (int at = 0; at + 16 < letters.length; at++) {
      if (OPENINGS[opening(letters[at], letters[at + 1])] && beginsWord(text, at)) {
        at = Math.max(at, findAt(text, at, found));
      }
    }
  }

  /** Returns the end of the token that starts here, or -1. */
  private static int findAt(String text, int start, List<SecretSpan> found) {
    for (Shape shape : SHAPES) {
      if (text.startsWith(shape.prefix, start)) {
        Matcher rest = Regexes.pattern(shape.rest).matcher(text).useTransparentBounds(true);
        if (rest.region(start + shape.prefix.length(), text.length()).lookingAt()
            && isGenerated(rest.group())) {
          String token = text.substring(start, rest.end());
          found.add(
              new SecretSpan(
                  start, rest.end(), new Secret(shape.name, token, Secret.Strength.RANDOM)));
          return rest.end();
        }
      }
    }
    return -1;
  }

  /** A short body may happen to look like one word, but never like a name made of several. */
  private static boolean isGenerated(String body) {
    return (ValueShape.isRandom(body) || ValueShape.isJumbled(body) || matches(body, "[A-Z0-9]+"))
        && !StandIns.isExample(body);
  }

  /** A word also begins after an escape, such as {@code \n} in JSON or {@code %3D} in a URL. */
  static boolean beginsWord(String text, int at) {
    return at == 0
        || !Character.isLetterOrDigit(text.charAt(at - 1))
        || text.charAt(at - 1) >= 128
        || text.startsWith("\\", at - 2)
        || text.startsWith("%", at - 3)
        || (text.charAt(at - 1) == 'm'
            && (text.startsWith("\033[", at - 4) || text.startsWith("\033[", at - 5)));
  }

  private static int opening(char first, char second) {
    return (first & 127) << 7 | (second & 127);
  }
}
