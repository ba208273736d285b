from longline._client.binary import main

main()
