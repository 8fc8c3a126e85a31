<?php
// Prints, as JSON, the settings that language_data.py needs from MediaWiki's PHP files.
// Arguments: MediaWiki's folder, Wikimedia's configuration, and further files of magic words.

[ , $mediawiki, $config ] = $argv;
define( 'MEDIAWIKI', true );
preg_match_all( "/define\( '(NS_\w+)', (-?\d+) \)/",
	file_get_contents( "$mediawiki/includes/Defines.php" ), $namespaces, PREG_SET_ORDER );
foreach ( $namespaces as [ , $name, $number ] ) {
	define( $name, (int)$number );
}

function variablesOf( $file ) {
	require $file;
	return get_defined_vars();
}

// The code points that a pattern takes, as inclusive ranges. Python cannot read PHP's patterns.
function rangesOf( $pattern ) {
	static $known = [];
	if ( !isset( $known[$pattern] ) ) {
		$ranges = [];
		for ( $code = 0x21; $code <= 0xFFFF; $code++ ) {
			$character = mb_chr( $code );
			if ( $character && preg_match( $pattern, $character, $found ) && $found[1] === $character ) {
				$continues = $ranges && end( $ranges )[1] === $code - 1;
				$ranges[] = [ $continues ? array_pop( $ranges )[0] : $code, $code ];
			}
		}
		$known[$pattern] = $ranges;
	}
	return $known[$pattern];
}

// One setting of InitialiseSettings.php, which as a whole runs only on Wikimedia's servers.
function settingOf( $config, $name ) {
	$source = file_get_contents( "$config/wmf-config/InitialiseSettings.php" );
	preg_match( "/^'$name' => (\[.*?^\]),/ms", $source, $found );
	return eval( "return $found[1];" );
}

$languages = [];
foreach ( glob( "$mediawiki/languages/messages/Messages*.php" ) as $file ) {
	$settings = variablesOf( $file );
	if ( isset( $settings['linkTrail'] ) ) {
		$settings['linkTrail'] = rangesOf( $settings['linkTrail'] );
	}
	if ( isset( $settings['linkPrefixCharset'] ) ) {
		$settings['linkPrefixCharset'] = rangesOf( "/^([{$settings['linkPrefixCharset']}])/u" );
	}
	$languages[strtr( strtolower( substr( basename( $file, '.php' ), 8 ) ), '_', '-' )] = $settings;
}
foreach ( array_slice( $argv, 3 ) as $file ) {
	foreach ( variablesOf( $file )['magicWords'] as $code => $words ) {
		$languages[$code]['magicWords'] = $words + ( $languages[$code]['magicWords'] ?? [] );
	}
}

require "$mediawiki/includes/languages/data/Names.php";
echo json_encode( [
	'languages' => $languages,
	'language_codes' => array_keys( MediaWiki\Languages\Data\Names::NAMES ),
	'interwiki' => array_keys( require "$config/wmf-config/interwiki.php" ),
	'namespaces' => require "$config/wmf-config/core-Namespaces.php",
	'own_prefixes' => settingOf( $config, 'wgLocalInterwikis' ),
	'hidden_prefixes' => settingOf( $config, 'wgExtraInterlanguageLinkPrefixes' ),
], JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE );
