<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

use Amp\Socket\BindContext;
use Amp\Socket\Certificate;
use Amp\Socket\ClientTlsContext;
use Amp\Socket\ConnectContext;
use Amp\Socket\ServerTlsContext;

/** A certificate for "localhost", and the contexts with which a server presents it and a client trusts it. */
final class SelfSignedCertificate
{
    private readonly TemporaryDirectory $directory;
    public readonly string $path;

    public function __construct()
    {
        $key = openssl_pkey_new([
            'private_key_type' => OPENSSL_KEYTYPE_EC,
            'curve_name' => 'prime256v1',
            'private_key_bits' => 2048, // Unused for this type, but checked.
        ]);
        $request = openssl_csr_new(['commonName' => 'localhost'], $key);
        openssl_x509_export(openssl_csr_sign($request, null, $key, 1, ['digest_alg' => 'sha256']), $certificate);
        openssl_pkey_export($key, $secret);
        $this->directory = new TemporaryDirectory();
        $this->path = $this->directory->write('localhost.pem', $certificate . $secret);
    }

    public function bindContext(): BindContext
    {
        $tls = (new ServerTlsContext())->withDefaultCertificate(new Certificate($this->path));
        return (new BindContext())->withTlsContext($tls)->withTcpNoDelay();
    }

    public function connectContext(): ConnectContext
    {
        $tls = (new ClientTlsContext('localhost'))->withCaFile($this->path);
        return (new ConnectContext())->withTlsContext($tls)->withTcpNoDelay();
    }
}
